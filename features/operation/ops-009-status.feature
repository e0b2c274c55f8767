@OPS-009 @departure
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

  Scenario: Records wait behind a failed one
    Given 20 changes are queued
    And OnBase refuses calls for "7000001A"
    When the keyword job runs
    Then the status says "record 1 (ADJUSTER of claim number 7000001A)"
    And the status says "19 records, the oldest for under a minute"
    And the history of claim "7000020A" says "Imaging listed it"

  Scenario: A run left records to wait
    Given 20 changes are queued
    When the program is started with "keywords --limit 2"
    Then the status says "Not healthy: 18 records waiting"

  Scenario: A run was killed
    Given 1 change is queued
    And the job crashes just after it calls OnBase for "7000001A"
    When the keyword job runs
    Then the status says "Not healthy: the last keywords run was interrupted"

  Scenario Outline: A run was asked to stop, and no other has followed
    Given 3 changes are queued
    And a stop is requested during the call for "7000001A"
    And the keyword job has run
    And <seconds> seconds pass
    Then a monitor is told that the jobs are <health>

    Examples:
      | seconds | health      |
      | 60      | healthy     |
      | 1000    | not healthy |

  Scenario: Imaging withdraws a change before it is sent
    Given 2 changes are queued
    When the program is started with "keywords --limit 1"
    And Imaging deletes record 2
    And the keyword job runs
    Then the log says "Warning: Record 2 was not sent in full"
    And the status says "Stuck (1): withdrawn by Imaging before it was sent in full"
    And a monitor is told that the jobs are not healthy
    When an operator dismisses record 2, because "Imaging's owners took it back"
    Then the log has the line "  Given up: ADJUSTER = "Okafor" for claim number 7000002A"
    And a monitor is told that the jobs are healthy

  Scenario: The record that held another has been dismissed
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    |
      | 1  | LEGAL          | 7000001A |
      | 2  | CLAIMS         | 7000001A |
    And the keyword job has run and kept going
    When an operator dismisses record 1, because "Not a real group"
    Then the status says "Note (1): held, and free to go"
