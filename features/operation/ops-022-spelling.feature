@OPS-022 @addition
Feature: A date or a number in another spelling is the same value
  OnBase's own type for the keyword decides how values are compared. If what OnBase shows could mean
  the old value or the new, or if it has cut or rounded the value, a person must look.

  Scenario Outline: OnBase shows the value in its own format
    Given document counting is on
    And the site reads OnBase back
    And OnBase keeps "DETAIL" as <type>
    And claim "7000001A" has 1 document
    And its "DETAIL" changed from <old> to <new>
    And the keyword job has run
    And the "DETAIL" of those documents is <shown>
    When OnBase is read back
    Then the finding of record 1 is "<finding>"

    Examples:
      | type   | old          | new          | shown        | finding   |
      | date   | "1/15/2026"  | "3/14/2026"  | "2026-03-14" | Confirmed |
      | date   | "1/15/2026"  | "3/14/2026"  | "2026-01-15" | Lost      |
      | date   | "04/03/2026" | "03/04/2026" | "2026-04-03" | Unknown   |
      | number | "900"        | "$1,250.5"   | "1250.50"    | Confirmed |
      | number | "900"        | "12.345"     | "12.35"      | Unknown   |
      | text   | "7"          | "007"        | "7"          | Lost      |
