@OPS-016 @departure
Feature: Records of urgent keywords go first
  Each still follows every earlier record that it conflicts with (OPS-003), so the documents end the
  same. A long run lists again every 30 seconds. With no urgent keywords, the order is BR-OBKS-003's.

  Background:
    Given the urgent keywords are "Claim Secured Flag"

  Scenario: A secured flag behind other changes
    Given 3 changes are queued
    And these changes are queued:
      | id | claim    | keyword            | to |
      | 4  | 7000004A | CLAIM SECURED FLAG | R  |
    When the keyword job runs
    Then OnBase is called for "7000004A, 7000001A, 7000002A, 7000003A"

  Scenario: The change that gave the claim its number goes before it
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | EXAMINER           | Patel    |
      | 2  | 7000002A | CLAIM NUMBER       | 7000009A |
      | 3  | 7000003A | ADJUSTER           | Okafor   |
      | 4  | 7000009A | CLAIM SECURED FLAG | R        |
    When the keyword job runs
    Then OnBase is called for "7000002A, 7000009A, 7000001A, 7000003A"

  Scenario: The renumbering of other claims does not hold it up
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000008A |
      | 2  | 7000002A | CLAIM SECURED FLAG | R        |
    When the keyword job runs
    Then OnBase is called for "7000002A, 7000001A"

  Scenario: It is queued during a long run
    Given 5 changes are queued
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
