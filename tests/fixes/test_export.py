import json
from datetime import date, datetime

import pytest

from faultcast.bot.trackers.dates import read_dates
from faultcast.bot.trackers.export import read_export
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue, MergedPull
from faultcast.mining.support.errors import FaultcastError


def at(text):
    return int(datetime.fromisoformat(f"{text}+00:00").timestamp())


JIRA = (
    "Summary,Issue key,Issue id,Issue Type,Labels,Labels,Created\n"
    '"Crash, then\nSHOP-9 ""hangs""",SHOP-1,101,Bug,a,b,3/Nov/20 12:17\n'
    "Café,SHOP-2,102,Improvement,bug,,14/Nov/20 1:05 PM\n"
)
REPORTS = {
    "SHOP-1": Issue(True, at("2020-11-03T12:17")),
    "SHOP-2": Issue(False, at("2020-11-14T13:05")),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "export"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_export(path, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        'Key,Summary,Description\n1,Broken by #7,"Totals.\nA regression from 1a2b3c4."\n',
        '[{"number": 1, "title": "Broken by #7", "body": "A regression from 1a2b3c4."}]',
    ],
)
def test_a_report_may_name_its_cause(read, content):
    assert read(content).reports["#1"].causes == ("#7", "1a2b3c4")


@pytest.mark.parametrize("column", ["Status", "Updated"])
def test_a_cause_without_a_known_date_counts_only_today(read, column):
    reports = read(f"Key,Summary,{column}\nA-1,Broken by #7,last week\n")
    assert reports.reports["A-1"].causes == ("#7",)
    assert reports.as_written_at(at("2100-01-01T00:00")).reports["A-1"].causes == ()


def test_a_closing_pull_request_counts_from_its_issues_last_update(read):
    issue = {"number": 1, "closedByPullRequestsReferences": [{"number": 7}]}
    reports = read(json.dumps([issue | {"updatedAt": "2020-11-03T12:17:00Z"}]))
    [before], [after] = (reports.as_written_at(at(f"2020-11-0{n}T00:00")).pulls for n in (3, 5))
    assert (before.closes, after.closes) == ((), ("#1",))


def dated(*dates):
    return "Key;Created\n" + "".join(f"A-{n};{date}\n" for n, date in enumerate(dates))


@pytest.mark.parametrize(
    "content",
    [
        JIRA,
        JIRA.replace("\n", "\r\n").encode("utf-8-sig"),
        JIRA.replace("\n", "\r").encode("cp1252"),
        "sep=;\n" + JIRA.replace(",", ";"),
        JIRA.replace(",", "\t"),
        f"Our issues,,\n\n{JIRA},,,\nTotal,2\n",
        JIRA.replace("Issue key", " ISSUE_KEY").replace("Issue Type", "Work type"),
        JIRA.replace("Café", "x" * 200_000),
        JIRA.partition("Café")[0] + "Created,Issue Type,Issue key\n2020-11-14 13:05,Story,SHOP-2",
    ],
    ids=range(9),
)
def test_jira_csv_as_people_save_it(read, content):
    assert read(content) == BugReports(REPORTS)


def test_own_types_and_a_warning_without_them(read, caplog):
    own = JIRA.replace(",Bug,", ",Outage,")
    assert read(own, types=BugKinds(("Outage",))).reports == REPORTS
    assert not caplog.text
    read(own)
    assert "only as 'Outage, Improvement'" in caplog.text
    assert "tracker.jira.types" in caplog.text


@pytest.mark.parametrize(
    ("header", "bug", "story"),
    [
        ("Issue key;Ticket Type", "Bug", "Story"),
        ("Ticket key;Type of request", "Defect", "User Story"),
        ("Key;Tracker", "Bug", "Feature"),
        ("Key;What", "Bug", "New Feature"),
        ("Key;", "Bug", "Story"),
        ("Key;Project type;Defect Type;Class", "software;UI;Bug", "software;;Story"),
        ("Key;Summary;Kind", "Story;Bug", "Crash;Story"),
        ("Number;Label", "bug", "enhancement"),
        ("Vorgangsschlüssel;Vorgangstyp", "Fehler", "Verbesserung"),
        ("Clé de ticket;Type de ticket", "Bogue", "Récit"),
        ("Clave de incidencia;Tipo de Incidencia", "Error", "Historia"),
        ("Ключ задачи;Тип задачи", "Ошибка", "История"),
        ("課題キー;課題タイプ", "バグ", "ストーリー"),
        ("Key;種別", "バグ", "改善"),
    ],
)
def test_the_type_column_under_other_names(read, caplog, header, bug, story):
    reports = read(f"{header}\n1;{bug}\n2;{story}\n").reports
    assert reports == {"#1": Issue(True), "#2": Issue(False)}
    assert not caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "Key,Ticket Type\nSHOP-1,P\n",
        "Key,Asian tyyppi,Kategoria\nSHOP-1,P,P\n",
        '[{"number": 1, "issue_type": "P"}]',
    ],
)
def test_types_that_are_not_understood_are_no_bugs_and_are_named(read, caplog, content):
    assert list(read(content).reports.values()) == [Issue(None)]
    assert "only as 'P'" in caplog.text


def test_a_table_without_types_is_a_list_of_bugs_and_says_so(read, caplog):
    export = "Key,Summary,Status Category,Labels\nA-1,Crash,Done,feature\n"
    assert read(export).reports == {"A-1": Issue(True)}
    assert "every issue counts as a bug" in caplog.text


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["2021-02-01T12:00:00.000+0200"], "2021-02-01T10:00"),
        (["01/02/2021 10:00", "13/02/2021 10:00", "2021-03-04 10:00"], "2021-02-01T10:00"),
        (["2/1/21 10:00 AM", "2/13/21 10:00 AM"], "2021-02-01T10:00"),
        (["01.02.2021", "28.02.2021"], "2021-02-01T23:59:59"),
        (["Feb 1, 2021 10:00"], "2021-02-01T10:00"),
        (["44228,5"], "2021-02-01T12:00"),
        (["Mon 01/02/2021 10:00", "Sat 13/02/2021 10:00"], "2021-02-01T10:00"),
        (["1.2.21", "13.2.21"], "2021-02-01T23:59:59"),
        (["2021. 2. 1. 오후 1:05"], "2021-02-01T13:05"),
        (["2021年2月1日 下午1:05"], "2021-02-01T13:05"),
        (["1 de febrero de 2021 1:05 p. m."], "2021-02-01T13:05"),
        (["1. Februar 2021 um 10:00 Uhr"], "2021-02-01T10:00"),
        (["2021. febr. 1. 10:00"], "2021-02-01T10:00"),
    ],
)
def test_dates(read, dates, first):
    assert read(dated(*dates)).reports["A-0"] == Issue(True, at(first))


@pytest.mark.parametrize("date_format", [None, "%d/%b/%y %H:%M", "%d/%B/%y %H:%M"])
@pytest.mark.parametrize(
    ("month", "names"),
    [
        (1, "janv. ene gen sty янв Oca 1月"),
        (3, "Mar Mär Mrz MÄRZ mrt mars maalis"),
        (5, "Mai mei mag мая"),
        (6, "juin giu čvn červen"),
        (7, "juil. lug čvc červenec"),
        (10, "Oct Okt Okt. out ott paź окт. Eki 十月 10月 10월"),
        (11, "marras lis 十一月"),
        (12, "Dez déc. dic des Ara"),
    ],
)
def test_months_in_other_languages(read, month, names, date_format):
    export = dated(*(f"03/{name}/23 10:00" for name in names.split()))
    reports = read(export, date_format=date_format).reports
    assert set(reports.values()) == {Issue(True, at(f"2023-{month:02}-03T10:00"))}


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["24/03/05", "24/11/28"], "2024-03-05"),
        (["24/03/05", "30/11/24"], "2005-03-24"),
        (["03/05/24", "11/28/24"], "2024-03-05"),
        (["24-3-5"], "2024-03-05"),
    ],
)
def test_a_short_year_stands_where_no_report_lies_in_the_future(dates, first):
    seconds = read_dates(dict.fromkeys(dates, "line 2"), None, today=date(2025, 1, 1))
    assert seconds[dates[0]] == at(f"{first}T23:59:59")


def test_a_short_year_that_fits_two_places_needs_the_setting(read):
    export = dated("24/03/05 10.30", "24/11/20 11.00")
    with pytest.raises(FaultcastError, match=r"'24/.*the day or the year.*tracker\.date_format"):
        read(export)
    reports = read(export, date_format="%y/%m/%d %H.%M").reports
    assert reports["A-0"].opened_at == at("2024-03-05T10:30")


def test_an_ambiguous_date_needs_the_setting(read):
    export = dated("01/02/2021 10:00")
    with pytest.raises(FaultcastError, match=r"line 2: .*day or the month.*tracker\.date_format"):
        read(export)
    assert read(export, date_format="%m/%d/%Y %H:%M").reports["A-0"].opened_at == at(
        "2021-01-02T10:00"
    )
    with pytest.raises(FaultcastError, match="does not fit '%Y'"):
        read(export, date_format="%Y")


ISSUES = [
    {
        "number": 1,
        "labels": [{"name": "bug"}],
        "createdAt": "2020-11-03T12:17:00Z",
        "url": "https://git.example/acme/shop/issues/1",
        "closedByPullRequestsReferences": [
            {"number": 7, "url": "https://git.example/acme/shop/pull/7"},
            {"number": 8, "url": "https://git.example/acme/shop2/pull/8"},
        ],
    },
    {"number": 2, "labels": [], "issueType": {"name": "Feature"}},
    {"number": 3, "labels": [], "issueType": None},
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ISSUES, indent=2),
        "\n".join(map(json.dumps, ISSUES)),
        json.dumps(ISSUES[:1]) + json.dumps(ISSUES[1:]),
    ],
)
def test_gh_json(read, content):
    assert read(content) == BugReports(
        {"#1": Issue(True, at("2020-11-03T12:17")), "#2": Issue(False), "#3": Issue(None)},
        (MergedPull("#7", None, 0, None, ("#1",)),),
        "acme/shop",
    )


def test_an_export_cut_at_the_default_limit_is_pointed_out(read, caplog):
    assert len(read(json.dumps([{"number": n} for n in range(1, 31)])).reports) == 30
    assert "--limit" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "SHOP-1\n#12\n",
        "# bugs\r\n shop-1 # the crash\r\n\r\n12",
        "SHOP-1, GH-12",
        "Issue key\nSHOP-1\n12\n",
        "- https://acme.example/browse/SHOP-1\n- '#12'",
    ],
)
def test_lists_of_keys(read, content):
    assert read(content).reports == {"SHOP-1": Issue(True), "#12": Issue(True)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no issues"),
        ("[]", "holds no issues"),
        ("SHOP-1\nSHOP-2,Improvement", "line 2: 'Improvement' is not an issue key"),
        ("12\tOPEN\tCrash\tbug", "'OPEN' is not an issue key"),
        (JIRA + "Crash, again,SHOP-3,103,Bug,,,3/Nov/20 12:17", "line 5 has more cells"),
        (JIRA.partition("hangs")[0], "line 2: a quote is misplaced or the file is cut short"),
        (dated("soon"), "line 2: 'soon' is not a known date"),
        (dated("31/31/2021"), "is not a known date"),
        (dated("03/jui/23"), "is not a known date"),
        (dated("13/02/2021", "02/13/2021"), "whether the day or the month comes first"),
        (dated("12:17"), "is not a known date"),
        (dated("3/Nov 12:17"), "is not a known date"),
        ('[{"number": 1', "not valid JSON"),
        ('[{"title": "Crash"}]', "issue 1 is not a GitHub issue with a number"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        (JIRA.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_bad_exports(read, content, message):
    with pytest.raises(FaultcastError, match=message):
        read(content)
