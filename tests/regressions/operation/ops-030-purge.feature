@OPS-030
Feature: Further cases of OPS-030
  The rule is stated in features/operation/ops-030-purge.feature.

  Background:
    Given it is three years ago
    And the claims "05000001B, 05000002B" are due
    And the retention job has run
    And these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
      | 2  | 7000002A | Okafor |
    And the keyword job has run
    And three years have passed

  Scenario: The last year cannot be purged
    When the operator purges what ended more than a month ago
    Then it ends with exit code 1

  Scenario: A journal that was altered is not purged
    Given someone changes "OKAFOR" to "MALLORY" in the journal's record of a call
    When the operator purges what ended more than two years ago
    Then it ends with exit code 4

  Scenario: An old record that Imaging lists again could overwrite a newer value
    Given the operator has purged what ended more than two years ago
    And 1 change is queued
    When the keyword job runs
    Then the error says "purged"
    And OnBase is called 2 times

  Scenario: A claim that was sent for deletion is not sent again
    Given the operator has purged what ended more than two years ago
    When Imaging forgets its marks
    And the retention job runs
    Then the error says "was sent for deletion before"
    And OnBase archives 2 claims in all
