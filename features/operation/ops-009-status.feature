@OPS-009 @departure @unrecorded
Feature: The status tells the operator what is stuck, and the next command

  Scenario: Two records failed for one cause
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    |
      | 1  | LEGAL          | 7000001A |
      | 2  | LEGAL          | 7000002A |
      | 3  | CLAIMS         | 7000002A |
    When the keyword job runs and keeps going
    Then the status says "Stuck (2): doc type group "LEGAL" is not in keywords.custom_queries"
    And the status says "onbase-sync dismiss 2 --reason"
    And the status says "record 1: doc type group "LEGAL" is not"
    And the status says "Stuck (1): held behind record 2"
    And a monitor is told that the jobs are not healthy

  Scenario: All is well
    Given 1 change is queued
    When the keyword job runs
    Then the status says "Nothing is stuck."
    And a monitor is told that the jobs are healthy
