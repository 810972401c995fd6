import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_common.errors import LeitaiError
from leitai_ladder.people.roster import read_roster

CLEAN = 'name,team,full name\nada,Red,"Lovelace, Ada"\nzoë,,\n'


def read(text):
    data = text if isinstance(text, bytes) else text.encode()
    return [(row.name, row.team, row.full_name) for row in read_roster(data).rows]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        "Name;TEAM;Full_Name\nada;Red;Lovelace, Ada\nzoë;;",
        "name\tteam\tfull name\nada\tRed\tLovelace, Ada\nzoe\u0308\n",
        'Name , Username, Mark, Team\n"Lovelace,  Ada", ada , 7, Red\u00a0\n,zoë,,,,\n',
        'E-mail address,Team name,Full name\nada,Red,"Lovelace, Ada"\nzoë,,\n',
    ],
)
def test_it_is_read_as_spreadsheets_save_it(saved):
    assert read(saved) == [("ada", "Red", "Lovelace, Ada"), ("zoë", "", "")]


@pytest.mark.parametrize(
    ("saved", "why"),
    [
        ("", "first row"),
        ("name\n", "first row"),
        ("ada,Red\nbob,Red\n", "first row"),
        ("Year 10,,\nname,team\nada,Red\n", "begins 'Year 10'.*nothing above"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        ("name\nada\n\nADA\n", "line 4 names ADA a second time"),
        ("name,team\n,Red\n", "Line 2: '' cannot be"),
        ("name\n=1+1\n", "Line 2"),
        ("name,full name\nada,Lovelace, Ada\n", "line 2 has too many cells"),
        ('name,team\nada,"Red\nbob,Blue\n', "quotes"),
        ("name,team,Team\nada,a,b\n", "two columns"),
        ("name\n" + "".join(f"a{n}\n" for n in range(5001)), "5,000 rows"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_roster_names_its_fault(saved, why):
    with pytest.raises(LeitaiError, match=f"{why}.*BAD_ROSTER"):
        read(saved)


@given(st.text("ab,;\"'=<é", min_size=1, max_size=20), st.sampled_from(",;\t"))
def test_a_cell_comes_back_as_it_was_written(team, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["name", "team"], ["ada", team]])
    assert read(file.getvalue()) == [("ada", team, "")]
