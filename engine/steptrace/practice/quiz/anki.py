"""An Anki deck."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from html import escape
from io import BytesIO
from itertools import count
from time import time
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

lazy import genanki  # type: ignore[import-untyped]

from steptrace.practice.quiz.items import Card

_MODEL = 1_739_204_851
"""Fixed, so that every deck shares one note type."""
_TEMPLATE = {"name": "Problem", "qfmt": "{{Question}}", "afmt": '{{FrontSide}}<hr id="answer">{{Answer}}'}
_STYLE = ".card { font: 18px sans-serif; text-align: left; }"


def _front(card: Card) -> str:
    options = "".join(f"<li>{escape(option)}</li>" for option in card.item.options)
    return card.front() + (options and f"<ul>{options}</ul>")


def anki(title: str, cards: Sequence[Card]) -> bytes:
    fields = [{"name": name} for name in ("Name", "Question", "Answer")]
    model = genanki.Model(_MODEL, "steptrace", fields=fields, templates=[_TEMPLATE], css=_STYLE)
    deck = genanki.Deck(2**30 + crc32(title.encode()) % 2**30, f"steptrace::{title}")
    for card in cards:
        # With the same GUID, importing again updates a note and does not add a second.
        guid = genanki.guid_for("steptrace", card.id)
        deck.add_note(genanki.Note(model, [escape(card.name), _front(card), card.back()], guid=guid))
    # genanki's own write_to_file leaves a copy of the deck in the temporary folder.
    packed, now = BytesIO(), time()
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        genanki.Package(deck).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize())
        archive.writestr("media", "{}")
    return packed.getvalue()
