"""Moodle XML."""

from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from steptrace.practice.quiz.items import Card, Span, paragraph
from steptrace.practice.quiz.xml import add, document, plain


def _html(parent: Element, tag: str, html: str) -> None:
    add(add(parent, tag, format="html"), "text", html)


def _answer(question: Element, given: Span | str, right: bool, feedback: str, html: bool = False) -> None:
    answer = add(question, "answer", fraction="100" if right else "0", format="html" if html else "plain_text")
    if isinstance(given, Span):
        add(answer, "text", plain(given.middle))
        add(answer, "tolerance", plain(given.high - given.middle))
    else:
        add(answer, "text", escape(given) if html else given)
    _html(answer, "feedback", feedback and paragraph(feedback))


def _question(quiz: Element, card: Card) -> None:
    item, feedback = card.item, card.item.feedback()
    question = add(
        quiz, "question", type="numerical" if item.span else "multichoice" if item.options else "shortanswer"
    )
    add(question, "name/text", card.name)
    _html(question, "questiontext", card.front())
    _html(question, "generalfeedback", card.back())
    add(question, "defaultgrade", "1")
    if item.options:
        for tag, value in (("single", "true"), ("shuffleanswers", "true"), ("answernumbering", "abc")):
            add(question, tag, value)
        for option in item.options:
            _answer(question, option, option == item.answer, feedback.get(option, ""), html=True)
        return
    # The first answer that matches wins, and * matches anything.
    _answer(question, item.span or item.answer.replace("*", r"\*"), True, "")
    for given, text in feedback.items():
        _answer(question, given, False, text)
    _answer(question, "*", False, "")


def moodle(title: str, cards: Sequence[Card]) -> bytes:
    quiz = Element("quiz")
    for card in cards:
        _question(quiz, card)
    return document(quiz)
