@OPS-006 @departure
Feature: A record that changes, returns or vanishes between runs is noticed
  The legacy job sent whatever was listed, and noticed none of these. Here each run compares the
  listing with the journal:

  - A record that has changed, apart from its document counts, is decided afresh.
  - If it was corrected after a call went out, nothing undoes that call. It is a problem until a
    later call has the same target, or an operator puts those documents right and dismisses the
    record. That dismissal settles only the old call, and the corrected change still goes.
  - A processed record that is listed again is new work. After two marks in a row it fails, and only
    the mark is repeated until Imaging stops listing it.
  - A record that vanishes with only its mark left is marked. If Imaging rejects the mark, it is
    recorded as withdrawn.
  - A record that vanishes with calls left is recorded as withdrawn. It is a problem until it is
    dismissed, and until then another change under its id fails.

  Scenario: A record's value changes before it is marked
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And the new value of record 1 becomes "Patel"
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, PATEL"

  Scenario: A record is corrected to another claim after its call has gone out
    Nothing undoes the first call, so it is a problem until someone has seen to it.

    Given these changes are queued:
      | id | claim    | keyword            | from | to |
      | 1  | 7000001A | CLAIM SECURED FLAG | R    | O  |
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | keyword            | from | to |
      | 1  | 7000002A | CLAIM SECURED FLAG | R    | O  |
    And the keyword job runs
    Then OnBase is called for "7000001A, 7000002A"
    And the status says "set CLAIM SECURED FLAG to "N" on the documents of claim number 7000001A"
    When an operator dismisses record 1, because "Secured again by hand"
    Then a monitor is told that the jobs are healthy
