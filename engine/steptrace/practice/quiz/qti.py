"""A QTI 1.2 zip, in the dialect that Canvas imports."""

from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from steptrace.practice.quiz.items import Card, Span, paragraph
from steptrace.practice.quiz.xml import add, document, plain

_RESPONSE = "response1"


def _ident(text: str) -> str:
    return "steptrace_" + sha256(text.encode()).hexdigest()[:32]


def _html(parent: Element, html: str) -> None:
    add(parent, "material/mattext", html, texttype="text/html")


def _metadata(parent: Element, **fields: str) -> None:
    for label, entry in fields.items():
        field = add(parent, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _condition(processing: Element, goes_on: bool) -> tuple[Element, Element]:
    condition = add(processing, "respcondition", **{"continue": "Yes" if goes_on else "No"})
    return condition, add(condition, "conditionvar")


def _explained(card: Card) -> str:
    """Canvas gives full marks to every numeric condition, so a slip's number can only be told in general feedback."""
    spans = [(given, text) for given, text in card.item.feedback().items() if isinstance(given, Span)]
    return card.back() + "".join(paragraph(f"If you got about {given.middle:.4g}: {text}") for given, text in spans)


def _item(section: Element, card: Card) -> None:
    item, ident = card.item, _ident(card.id)
    options = {option: f"{ident}_{place}" for place, option in enumerate(item.options)}
    kind = "numerical" if item.span else "multiple_choice" if options else "short_answer"
    element = add(section, "item", ident=ident, title=card.name)
    _metadata(add(element, "itemmetadata/qtimetadata"), question_type=f"{kind}_question", points_possible="1")
    presentation = add(element, "presentation")
    _html(presentation, card.front())
    response = add(presentation, "response_lid" if options else "response_str", ident=_RESPONSE, rcardinality="Single")
    if options:
        choices = add(response, "render_choice")
        for option, name in options.items():
            _html(add(choices, "response_label", ident=name), paragraph(option))
    else:
        add(
            add(response, "render_fib", fibtype="Decimal" if item.span else "String"), "response_label", ident="answer1"
        )

    processing = add(element, "resprocessing")
    add(processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    told = [(None, "general_fb", _explained(card))] + [
        (options[given], f"{options[given]}_fb", paragraph(text))
        for given, text in item.feedback().items()
        if isinstance(given, str)
    ]
    for chosen, name, html in told:
        condition, test = _condition(processing, goes_on=True)
        if chosen:
            add(test, "varequal", chosen, respident=_RESPONSE)
        else:
            add(test, "other")
        add(condition, "displayfeedback", feedbacktype="Response", linkrefid=name)
        _html(add(add(element, "itemfeedback", ident=name), "flow_mat"), html)
    condition, test = _condition(processing, goes_on=False)
    if item.span:
        either = add(test, "or")
        add(either, "varequal", plain(item.span.middle), respident=_RESPONSE)
        both = add(either, "and")
        add(both, "vargte", plain(item.span.low), respident=_RESPONSE)
        add(both, "varlte", plain(item.span.high), respident=_RESPONSE)
    else:
        add(test, "varequal", options.get(item.answer, item.answer), respident=_RESPONSE)
    add(condition, "setvar", "100", action="Set", varname="SCORE")


def _assessment(ident: str, title: str, cards: Sequence[Card]) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = add(root, "assessment", ident=ident, title=title)
    _metadata(add(assessment, "qtimetadata"), cc_maxattempts="1")
    section = add(assessment, "section", ident="root_section")
    for card in cards:
        _item(section, card)
    return root


def _settings(ident: str, title: str, points: int) -> Element:
    root = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    for tag, text in (("title", title), ("quiz_type", "assignment"), ("points_possible", str(points))):
        add(root, tag, text)
    return root


def _manifest(ident: str) -> Element:
    root = Element(
        "manifest", identifier=f"{ident}_manifest", xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    )
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources, meta = add(root, "resources"), f"{ident}/assessment_meta.xml"
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=f"{ident}/{ident}.xml")
    add(quiz, "dependency", identifierref=f"{ident}_meta")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    add(add(resources, "resource", identifier=f"{ident}_meta", type=kind, href=meta), "file", href=meta)
    return root


def qti(title: str, cards: Sequence[Card]) -> bytes:
    ident, packed = _ident("\n".join(card.id for card in cards) + title), BytesIO()
    files = {
        "imsmanifest.xml": _manifest(ident),
        f"{ident}/{ident}.xml": _assessment(ident, title, cards),
        f"{ident}/assessment_meta.xml": _settings(ident, title, len(cards)),
    }
    with ZipFile(packed, "w") as archive:
        for name, root in files.items():
            archive.writestr(ZipInfo(name), document(root), ZIP_DEFLATED)
    return packed.getvalue()
