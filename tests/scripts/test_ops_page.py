from scripts.ops_page import PAGE, ops_page


def test_the_committed_page_is_fresh():
    assert PAGE.read_text() == ops_page(), "run: python -m scripts.ops_page"


def test_each_meaning_of_an_op_has_its_own_range():
    assert "| LabelEncoder | 1, 2-5 | " in ops_page()


def test_an_op_is_marked_if_it_needs_numpy():
    assert "| Einsum | 12-29 | no |\n" in ops_page()
    assert "| ZipMap | 1-5 | no |\n" in ops_page()
    assert "| ImageDecoder | 20-29 (needs pillow) | yes |\n" in ops_page()
