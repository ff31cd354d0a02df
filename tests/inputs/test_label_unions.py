from steptrace.inputs.fields import Fields, Label


def test_a_list_beside_a_label_is_written_as_a_list():
    class Either(Fields):
        names: Label | list[Label]

    assert Either(names=["a", 2]).model_dump(mode="json") == {"names": ["a", "2"]}
    assert Either(names=2).model_dump(mode="json") == {"names": "2"}
