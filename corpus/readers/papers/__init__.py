"""From the glyphs of a PDF to a paper: title, authors, abstract and running text."""
