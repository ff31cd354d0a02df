from decimal import Decimal
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

import steptrace
from steptrace.practice.quiz import FORMATS
from steptrace.practice.quiz.items import Card, Item, Span, cards, item_of
from tests.practice.problems import centring

AWKWARD = Card("a", "<name>", "", Item("Is it <=30 & “up”?", "<=30", "a < b", None, ["<=30", "<b>"], [("<b>", "R&D")]))


@pytest.fixture(scope="module")
def deck():
    return list(cards("naive-bayes", 5, seed=3))


def moodle_mark(question, value):
    """The first answer that matches wins."""
    for answer in question.iter("answer"):
        text = answer.findtext("text")
        if text == "*" or abs(Decimal(text) - Decimal(repr(value))) <= Decimal(answer.findtext("tolerance")):
            return answer.get("fraction"), unescape(answer.findtext("feedback/text"))
    return None


def test_moodle_marks_as_the_key_does(deck):
    questions = fromstring(FORMATS["moodle"].write("Bayes", deck)).findall("question")
    assert len(questions) == 5 and {each.get("type") for each in questions} == {"numerical", "multichoice"}
    for card, question in zip(deck, questions, strict=True):
        _, seed, id = card.id.split("/", 2)
        fresh = steptrace.problem("naive-bayes", int(seed))
        key = next(each["key"] for each in fresh["questions"] if each["id"] == id)
        page = unescape(question.findtext("questiontext/text"))
        assert fresh["statement"] in page and page.count("<tr>") > len(fresh["input"]["data"]["rows"])
        assert [each.get("fraction") for each in question.iter("answer")].count("100") == 1
        if question.get("type") == "numerical":
            assert {moodle_mark(question, value)[0] for value in (key["answer"], *key["range"])} == {"100"}
            assert {moodle_mark(question, mistake["answer"])[0] for mistake in key["mistakes"]} <= {"0"}
            assert all(
                mistake["text"] in moodle_mark(question, mistake["answer"])[1] for mistake in key["mistakes"][:1]
            )
            assert moodle_mark(question, 77) == ("0", "")


def test_text_is_escaped_for_html_and_then_for_xml():
    assert b"&amp;lt;=30" in FORMATS["moodle"].write("", [AWKWARD])
    archive = ZipFile(BytesIO(FORMATS["qti"].write("<title>", [AWKWARD])))
    assert b"&amp;lt;b&amp;gt;" in archive.read(archive.namelist()[1])


def test_qti_identifiers_agree_and_only_the_right_number_is_a_condition(deck):
    written = FORMATS["qti"].write("Bayes", deck)
    assert written == FORMATS["qti"].write("Bayes", deck)
    archive = ZipFile(BytesIO(written))
    manifest = fromstring(archive.read("imsmanifest.xml"))
    ident = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']").get("identifier")
    files = [each.get("href") for each in manifest.findall(".//{*}file")]
    assert files == [f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"]
    assert fromstring(archive.read(files[1])).get("identifier") == ident
    assessment = fromstring(archive.read(files[0])).find("{*}assessment")
    assert assessment.get("ident") == ident
    for card, item in zip(deck, assessment.findall(".//{*}item"), strict=True):
        shown = {each.get("linkrefid") for each in item.findall(".//{*}displayfeedback")}
        assert shown == {each.get("ident") for each in item.findall("{*}itemfeedback")}
        [scoring] = [each for each in item.findall(".//{*}respcondition") if each.find("{*}setvar") is not None]
        if card.item.span:
            assert len(item.findall(".//{*}varequal")) == len(item.findall(".//{*}vargte")) == 1
            ends = [Decimal(scoring.findtext(f".//{{*}}and/{{*}}{tag}")) for tag in ("vargte", "varlte")]
            assert Span(*ends) == card.item.span
        else:
            chosen = item.find(f".//{{*}}response_label[@ident='{scoring.findtext('.//{*}varequal')}']")
            assert chosen.findtext(".//{*}mattext") == f"<p>{card.item.answer}</p>"


def test_lists_become_one_choice_or_one_number():
    with centring() as worked:
        for id in ("result/above", "result/order", "result/sides", "centred"):
            item = item_of(worked, id)
            assert item.answer in item.options and len(set(item.options)) == len(item.options) > 1
        item = item_of(worked, "result/grid")
        assert "fourth entry" in item.prompt and item.span == (4, 4)


def test_a_quiz_can_ask_one_thing_or_everything():
    assert [card.id for card in cards("knn", 2, 5, ["result/prediction"])] == [
        f"knn/{s}/result/prediction" for s in (5, 6)
    ]
    assert len(list(cards("knn", 1, every=True))) == len(steptrace.problem("knn")["questions"])
