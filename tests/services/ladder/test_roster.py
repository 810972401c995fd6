import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_ladder.accounts.roster_csv import read_roster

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
        ("ada,Red\nname,team\nbob,Red\n", "line 1 looks like a person"),
        ("Year 10\npupil,house\nada,Red\n", "begins 'Year 10'.*no column called name"),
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


ADDRESSES = [("fay@school.example", "Gold", "Fay Wren"), ("bo@school.example", "Blue", "Bo Lind")]
NAMES = [("fay", "Gold", ""), ("bo", "Blue", "")]


@pytest.mark.parametrize(
    ("saved", "people"),
    [
        ("sep=;\r\nname;team\r\nfay;Gold\r\nbo;Blue\r\n", NAMES),
        ("name,team\nfay,Gold\nname,team\nbo,Blue\n", NAMES),
        ("Year 10\nname,team\nfay,Gold\n\nYear 11\n\ufeffTeam,Name\nBlue,bo\n", NAMES),
        ("Year 10, computing;\nTeacher: Ms Lee;\n;\nLogin;Group\nfay;Gold\nbo;Blue", NAMES),
        ("name\nstudent\nname\nuser\n", [("student", "", ""), ("user", "", "")]),
        ("name,team\nfay,Gold\nstudent,Team\n", [NAMES[0], ("student", "Team", "")]),
        ("Class A\nname,team\nfay,Gold\nClass B\nname,team\nbo,Blue\nTotal: 2\n", NAMES),
        ("Student,SIS Login ID\n    Points Possible,\nFay Wren,fay\n", [("fay", "", "Fay Wren")]),
        (
            "Name,Email\nFay,a@x.example\nFay,b@x.example",
            [(f"{n}@x.example", "", "Fay") for n in "ab"],
        ),
        ("Name\nname,team\nfay,Gold\nbo,Blue\n", NAMES),
        (
            "First name,Last name,Email address,Group\r\n"
            "Fay,Wren,fay@school.example,Gold\r\nBo,Lind,bo@school.example,Blue\r\n",
            ADDRESSES,
        ),
        (
            "Name,Email,Team\nFay Wren,fay@school.example,Gold\nBo Lind,bo@school.example,Blue",
            ADDRESSES,
        ),
        (
            "Name,Team\nFay Wren,Gold\nSean O'Hara,Gold",
            [("fay.wren", "Gold", "Fay Wren"), ("sean.o'hara", "Gold", "Sean O'Hara")],
        ),
        (
            "name,team\nfay,Gold\nsolo\nname,team\nbo,Blue\n",
            [NAMES[0], ("solo", "", ""), NAMES[1]],
        ),
    ],
)
def test_it_is_read_as_schools_keep_it(saved, people):
    assert read(saved) == people


def test_columns_and_lines_that_are_not_used_are_named():
    roster = read_roster(
        b"Year 10,,\nMark,Username,Email,Team,Group,\n7,fay,fay@school.example,Gold,10B,"
    )
    assert roster.unused_columns == ["Mark", "Email", "Group"]
    assert roster.unused_lines == ["1: Year 10"]


@given(st.text("ab,;\"'=<é", min_size=1, max_size=20), st.sampled_from(",;\t"))
def test_a_cell_comes_back_as_it_was_written(team, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["name", "team"], ["ada", team]])
    assert read(file.getvalue()) == [("ada", team, "")]
