"""A settings file that was pasted from a web page or a document."""

import pytest

from adapters.settings.sources import read_tables
from application.errors import SettingsError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('```toml\n[journal]\nurl = "hunter2"\n```\n', "Line 1 is a code fence"),
        ('[journal]\r\nurl =\u00a0"hunter2"\r\n', "Line 2 holds the invisible U+00A0"),
        ('[journal]\n\u200burl = "hunter2"\n', "Line 2 holds the invisible U+200B"),
        ("# a\u00a0note\n[journal]\n\turl = \u201chunter2\u201d\n", "Text needs straight quotes"),
    ],
)
def test_the_error_names_what_came_with_it(tmp_path, text, cause):
    file = tmp_path / "settings.toml"
    file.write_bytes(text.encode())

    with pytest.raises(SettingsError) as error:
        read_tables(file)

    assert cause in str(error.value)
    assert "hunter2" not in str(error.value)
