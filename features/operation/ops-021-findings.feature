@OPS-021 @addition
Feature: Read-back judges a call by what each of its documents shows
  A document is left out if its type lacks the keyword, or if it shows the value of a newer call
  that reached it. A document of several claims is right if the value is among its own. For the
  other documents, the first of these that fits is the finding:

  - Unknown, and a person is needed: there is a difference around a key change (OPS-025), or a value
    that could be the old or the new (OPS-022).
  - Changed, and a person is needed: they show a value that the journal does not know. It may be
    someone's edit.
  - Doubled, and a person is needed: they show the value beside another. If every call is doubled,
    see INF-012.
  - Lost, which is a warning until it is repaired (OPS-023): they show nothing, the record's prior
    value, or a value that an older record had for them.
  - Unknown, and the call is read again: the query was refused, or found more than
    readback.max_documents. Or it found none though Imaging counted some, or for a securing, fewer
    than Imaging counted.
  - Cannot be checked, which closes the call: OnBase masks the keyword, or there is no document and
    Imaging counted none. This never applies to a call that has shown documents, or has waited for a
    key change, or follows one that was never made (OPS-025).
  - Confirmed: they all show the value, or none is left to judge.

  Values match in any letter case, and without the spaces around them. A finding is journaled when
  it is first made, and again only when it changes. Its sentence names up to ten documents, and its
  JSON has them all. The command check fails if OnBase masks a secured flag, since a lost call that
  secures documents could then never be found.

  In the examples, "LEE + OKAFOR" is a document with both values.

  Scenario Outline: Two documents are read after their adjuster was changed
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is <first> and <second>
    When OnBase is read back
    Then the finding of record 1 is "<finding>"
    And it ends with exit code <code>

    Examples:
      | first          | second   | finding   | code |
      | "OKAFOR"       | "Okafor" | Confirmed | 0    |
      | "OKAFOR"       | "LEE"    | Lost      | 4    |
      | "OKAFOR"       | nothing  | Lost      | 4    |
      | "LEE + OKAFOR" | "OKAFOR" | Doubled   | 4    |
      | "LEE"          | "ROE"    | Changed   | 4    |
