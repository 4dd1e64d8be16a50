use super::*;

fn parse(text: impl AsRef<[u8]>) -> Result<Roster, RosterError> {
    Roster::parse(text.as_ref(), Some(&TimeZone::UTC))
}

fn listed(roster: &Roster) -> Vec<String> {
    let line =
        |RosterEntry { student, .. }: &RosterEntry| format!("{} {}", student.id, student.name);
    roster.members.iter().map(line).collect()
}

#[test]
fn a_roster_loads_as_spreadsheets_save_it() {
    for text in [
        "id,name\n007,Zoë Vane\n12,Ada Quill\n",
        "\u{feff}ID;Name\r\n007;Zoë Vane\r\n;\r\n\r\n12;Ada Quill",
        "Algorithms, autumn\r\rStudent ID\tFull Name\t\r007\tZoë Vane\t\r12\tAda Quill\t\r",
        "sep=;\nLast name;First name;id\nVane;Zoë;'007\nQuill;Ada;12\n",
        "name, id\nZoë  Vane ,\"=\"\"007\"\"\"\nname, id\n\"Ada\nQuill\", 12\n",
    ] {
        let roster = parse(text).expect(text);
        assert_eq!(listed(&roster), ["007 Zoë Vane", "12 Ada Quill"], "{text}");
    }
}

#[test]
fn a_name_keeps_its_full_width_space() {
    assert_eq!(
        listed(&parse("id,name\n1,山田\u{3000}花子").unwrap()),
        ["1 山田\u{3000}花子"]
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, cause) in [
        (
            &b"id,name\r\n\r\n1,A\r\n1,B"[..],
            "lines 3 and 4 have the same id",
        ),
        (b"id,name\n1,Quill, Ada", "line 2 has more cells"),
        (b"id,name\n1,\"Ada\n2,Bo\n", "line 2: a quotation mark"),
        (
            b"id,name,room\n1,Ada,\"x\n2,Bo,y\n",
            "line 2: a quotation mark",
        ),
        (b"id,name\n,Ada", "line 2: this row has no id"),
        (
            b"ID,Student,Section,Quiz (1)\n,,,Manual Posting\n,  Points Possible,,10\n5,Ada,A,",
            "not Canvas's columns",
        ),
        (
            b"Student,ID,Section,Quiz (1)\nMaximum,,,10\nAda,5,A,",
            "line 2: `Maximum` has no ID. In Canvas's export, only the row `Points Possible`",
        ),
        (
            b"id,name\n1,Ada\nTotal: 1",
            "line 3: `Total: 1` has no name",
        ),
        (b"id,name\n1.23457E+11,Ada", "format the column as text"),
        (
            b"id,name,submitted\n1,A,1/2/2027 9:00",
            "day or the month first",
        ),
        (b"id,name,ID\n1,A,2", "two columns are called `id`"),
        (b"id,name\n1,Zo\xeb", "not in UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b"1,Ada\n2,Bo", "no header"),
        (b"id,name\n", "no student"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_german_worksheet_gives_participants_and_times() {
    let roster = parse(
        "ID,Vollständiger Name,Status,Bewertung,Zuletzt geändert (Abgabe)\n\
         Teilnehmer/in55,Ada Quill,Abgegeben - 2 Stunden zu spät,,\"Montag, 1. März 2027, 09:30\"\n\
         Teilnehmer/in56,Bo Lund,Keine Abgabe,,-\n",
    )
    .unwrap();
    assert_eq!(listed(&roster), ["55 Ada Quill", "56 Bo Lund"]);
    let [ada, bo] = &roster.members[..] else {
        panic!()
    };
    assert_eq!(ada.submitted, "2027-03-01T09:30Z".parse().ok());
    assert_eq!((ada.marked_late, bo.submitted), (Some(true), None));
}

#[test]
fn canvass_test_student_is_no_member_in_any_language() {
    let head = "Student,ID,SIS User ID,SIS Login ID,Section\n";
    let hash = "4c96f8db".repeat(5);
    for (rows, wanted) in [
        ("\"Student, Test\",9,,abc,A\nAda,1,,ada,A".to_owned(), 1),
        (format!("Ada,1,,ada,A\nTestteilnehmer,9,,{hash},A"), 1),
        ("Ada,1,S1,ada,A\n\"Student, Test\",9,S9,ts,A".to_owned(), 2),
        (format!("Ada,1,,{hash},A\nBo,2,,{hash},A"), 2),
    ] {
        let roster = parse(format!("{head}{rows}")).unwrap();
        assert_eq!(listed(&roster)[0], "1 Ada");
        assert_eq!(roster.members.len(), wanted, "{rows}");
    }
}

#[test]
fn a_german_worksheet_gives_extensions_and_overrides() {
    let roster = parse(
        "ID;Vollständiger Name;Status;Fälligkeitsdatum;Zuletzt geändert (Abgabe)\n\
         Teilnehmer/in1;Ada;Keine Abgabe - Verlängertes Abgabeende bis: Montag, 8. März 2027, 23:59;2. März 2027, 12:00;-\n\
         Teilnehmer/in2;Bo;Zur Bewertung abgegeben - 20 Sekunden zu spät;2. März 2027, 12:00;2. März 2027, 12:00\n",
    )
    .unwrap();
    let [ada, bo] = &roster.members[..] else {
        panic!()
    };
    assert_eq!(ada.extension, "2027-03-08T23:59Z".parse().ok());
    assert_eq!(bo.extension, "2027-03-02T12:00Z".parse().ok());
    assert_eq!(bo.submitted, "2027-03-02T12:00:20Z".parse().ok());
}

#[test]
fn a_worksheet_from_before_the_work_came_does_not_call_it_timely() {
    let text = "Identifier,Full name,Status,Grade,Last modified (submission)\n\
        Participant 1,Ada,No submission,,-\n\
        Participant 2,Bo,Submitted for grading,,\"Friday, 27 March 2026, 10:00 AM\"\n";
    let marks = parse(text)
        .unwrap()
        .members
        .into_iter()
        .map(|it| it.marked_late);
    assert_eq!(Vec::from_iter(marks), [None, Some(false)]);
}
