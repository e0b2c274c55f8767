@OPS-004 @departure
Feature: An operator can give up a failed record
  The next run marks it without sending. The journal says who gave it up, and why.

  Background:
    Given 2 changes are queued
    And OnBase refuses calls for "7000001A"
    And the keyword job has run

  Scenario: The record is dismissed
    When an operator dismisses record 1, because "Fixed by hand in OnBase"
    And the keyword job runs
    Then OnBase is called for "7000002A"
    And only records 1, 2 are marked
    And the history of record 1 says "night_operator dismissed it, so the rest is never sent: "Fixed by hand in OnBase""

  Scenario: The record is corrected after it was dismissed
    When an operator dismisses record 1, because "Hopeless"
    And the trouble is over
    And the new value of record 1 becomes "Patel"
    And the keyword job runs
    Then OnBase is sent the values "PATEL, OKAFOR"

  Scenario: Only a failed record can be dismissed
    When an operator dismisses record 2, because "A slip of the finger"
    Then it ends with exit code 5
    And the error says "cannot dismiss record 2: it has not failed"

  Scenario: A dismissed record is not held behind another failure, since it sends nothing
    When an operator dismisses record 1, because "Fixed by hand in OnBase"
    And these changes have been queued since:
      | id | doc type group | claim    |
      | 0  | LEGAL          | 7000001A |
    And the keyword job runs and keeps going
    Then only records 1, 2 are marked

  Scenario: Several records at once, each with what is given up
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | keyword            | to |
      | 3  | LEGAL          | 7000003A | CLAIM SECURED FLAG | R  |
    And the keyword job has run and kept going
    When the program is started with "dismiss 1 3 --reason Hopeless"
    Then the log has the line "  Given up: ADJUSTER = "Okafor" for claim number 7000001A"
    And the log has the line "  Given up: CLAIM SECURED FLAG = "Y" for claim number 7000003A"

  Scenario: One mistyped id among them dismisses none
    When the program is started with "dismiss 1 99 --reason Hopeless"
    Then the error says "cannot dismiss record 99: the journal has never seen it"
    And the history of record 1 does not say "dismissed"

  Scenario: Not beside a run, which may be trying the record again
    Given another keyword run is in progress
    When an operator dismisses record 2, because "Hopeless"
    Then it ends with exit code 3
