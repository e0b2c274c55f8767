@OPS-004 @addition
Feature: An operator can give up a failed record
  The command dismiss gives up a record that has failed, and the journal says who did so and why.
  The next run marks the record without sending it. If Imaging has changed the record since, it is
  decided afresh.

  Background:
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
    And OnBase refuses calls for "7000001A"
    And the keyword job has run

  Scenario: The record is dismissed
    Given the account in use is "night_operator"
    When an operator dismisses record 1, because "Fixed by hand in OnBase"
    And the keyword job runs
    Then OnBase is called for "7000002A"
    And only records 1, 2 are marked
    And the history of record 1 says "night_operator dismissed it, so the rest is never sent: "Fixed by hand in OnBase""

  Scenario: Only a failed record can be dismissed
    When an operator dismisses record 2, because "A slip of the finger"
    Then it ends with exit code 5
    And the error says "cannot dismiss record 2: it has not failed"
