@OPS-004
Feature: Further cases of OPS-004
  The rule is stated in features/operation/ops-004-dismiss.feature.

  Background:
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
    And OnBase refuses calls for "7000001A"
    And the keyword job has run

  Scenario: The record is corrected after it was dismissed
    When an operator dismisses record 1, because "Hopeless"
    And the trouble is over
    And the new value of record 1 becomes "Patel"
    And the keyword job runs
    Then OnBase is sent the values "PATEL, OKAFOR"

  Scenario: A dismissed record is not held behind another failure, since it sends nothing
    When an operator dismisses record 1, because "Fixed by hand in OnBase"
    And these changes have been queued since:
      | id | doc type group | claim    |
      | 0  | LEGAL          | 7000001A |
    And the keyword job runs and keeps going
    Then only records 1, 2 are marked

  Scenario: Dismissing several records prints the change that each gives up
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | keyword            | to |
      | 3  | LEGAL          | 7000003A | CLAIM SECURED FLAG | R  |
    And the keyword job has run and kept going
    When the program is started with "dismiss 1 3 --reason Hopeless"
    Then the log has the line "  Given up: ADJUSTER = "Okafor" for claim number 7000001A"
    And the log has the line "  Given up: CLAIM SECURED FLAG = "Y" for claim number 7000003A"

  Scenario: If one of several ids is mistyped, none is dismissed
    When the program is started with "dismiss 1 99 --reason Hopeless"
    Then the error says "cannot dismiss record 99: the journal has never seen it"
    And the history of record 1 does not say "dismissed"

  Scenario: A record cannot be dismissed during a run, which may be trying it again
    Given another keyword run is in progress
    When an operator dismisses record 2, because "Hopeless"
    Then it ends with exit code 3
