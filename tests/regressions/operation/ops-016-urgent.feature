@OPS-016
Feature: Further cases of OPS-016
  The rule is stated in features/operation/ops-016-urgent.feature.

  Background:
    Given the urgent keyword is "Claim Secured Flag"

  Scenario: The renumbering of other claims does not hold it up
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000008A |
      | 2  | 7000002A | CLAIM SECURED FLAG | R        |
    When the keyword job runs
    Then OnBase is called for "7000002A, 7000001A"

  Scenario: An urgent change is queued during a long run
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
      | 3  | 7000003A | ADJUSTER | Okafor |
      | 4  | 7000004A | ADJUSTER | Okafor |
      | 5  | 7000005A | ADJUSTER | Okafor |
    And each call takes OnBase 20 seconds
    And these changes are queued during the first call:
      | id | claim    | keyword            | to     |
      | 6  | 7000006A | ADJUSTER           | Okafor |
      | 7  | 7000007A | CLAIM SECURED FLAG | R      |
    When the keyword job runs
    Then claim "7000007A" is sent before claim "7000005A"
    And record 6 still waits
    And it ends with exit code 0

  Scenario: A later listing that fails stops nothing
    Given 5 changes are queued
    And each call takes OnBase 20 seconds
    And every listing but the first fails
    When the keyword job runs
    Then it ends with exit code 0
    And there is a warning
    And only records 1, 2, 3, 4, 5 are marked
