"""Decks go through Anki's own importer."""

from anki.collection import Collection, ImportAnkiPackageRequest

import steptrace
from steptrace.practice.quiz import FORMATS
from steptrace.practice.quiz.items import cards


def test_a_deck_imports_and_importing_it_again_adds_only_new_notes(tmp_path):
    collection, path = Collection(str(tmp_path / "collection.anki2")), tmp_path / "deck.apkg"
    try:
        for count in (4, 6):
            path.write_bytes(FORMATS["anki"].write("Naive Bayes", list(cards("naive-bayes", count))))
            collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
            assert collection.note_count() == collection.card_count() == count
        [found] = collection.find_cards('"deck:steptrace::Naive Bayes" "seed 0"')
        card, fresh = collection.get_card(found), steptrace.problem("naive-bayes", seed=0)
        answer = fresh["questions"][-1]["key"]["text"]
        assert fresh["statement"] in card.question() and "<table" in card.question()
        assert answer in card.answer() and answer not in card.question()
    finally:
        collection.close()
