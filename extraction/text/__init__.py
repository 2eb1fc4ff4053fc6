"""Words, phrase keys, languages and matching: the one treatment of text for the whole product."""
