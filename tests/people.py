"""Papers by named authors, and a tiny sentence encoder that needs no download."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from corpus.documents import add_records, save_documents
from corpus.people.refresh import refresh_people
from corpus.readers.record import Author, Record

# The tiny encoder knows only these words, and takes those of one row to mean the same.
SYNONYMS = [("turbines", "windmills"), ("glaciers", "ice"), ("bees", "pollinators")]
WIDTH = 8


def record(title, *authors, **fields):
    authors = [Author(each) if isinstance(each, str) else each for each in authors]
    return Record(title=title, authors=authors, **fields)


def add_paper(collection, title, *authors, **fields):
    (document,) = add_records(collection, [record(title, *authors, **fields)])
    refresh_people(collection)
    return document


def reimport(document, *authors):
    document.authors = [{"name": name, "orcid": "", "source_id": ""} for name in authors]
    save_documents(document.collection, [document])
    refresh_people(document.collection)


def titles_by_person(collection):
    return sorted(
        (person.name, sorted(person.authorships.owned().values_list("document__title", flat=True)))
        for person in collection.people.listed()
    )


def write_tiny_encoder(folder):
    words = ["[UNK]", "[CLS]", *(word for row in SYNONYMS for word in row)]
    tokenizer = Tokenizer(models.WordPiece({w: n for n, w in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", 1)]
    )
    table = np.zeros((len(words), WIDTH), np.float32)
    for number in range(2, len(words)):
        table[number, number // 2 * 2 :][:2] = 1, -1
    weights = {
        "word_embeddings.weight": table,
        "position_embeddings.weight": np.zeros((512, WIDTH), np.float32),
        "token_type_embeddings.weight": np.zeros((2, WIDTH), np.float32),
        "LayerNorm.weight": np.ones(WIDTH, np.float32),
        "LayerNorm.bias": np.zeros(WIDTH, np.float32),
    }
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 0, "num_attention_heads": 1, "max_position_embeddings": 512}
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file({f"embeddings.{k}": v for k, v in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)
