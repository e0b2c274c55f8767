@OPS-006 @departure
Feature: A record that changes, returns or vanishes between runs is noticed

  Scenario: It changed before its mark
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And the new value of record 1 becomes "Patel"
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, PATEL"

  Scenario: It changed, and then changed back
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the new value of record 1 becomes "Patel"
    And the keyword job runs
    And the new value of record 1 becomes "Okafor"
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, PATEL, OKAFOR"

  Scenario: Only its document count changed
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And record 1 comes to have 9 documents
    And the keyword job runs
    Then the history of record 1 is "Decided, Attempted, Sent, Failed, Processed"

  Scenario: An older record turns up after a newer one was sent
    Given these changes are queued:
      | id | claim    | to    |
      | 2  | 7000001A | Patel |
    And Imaging refuses to mark record 2
    And the keyword job has run
    And these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
    When the trouble is over
    And the keyword job runs
    Then OnBase is sent the values "PATEL, OKAFOR, PATEL"
    And the history of record 2 says "Earlier record 1 may overwrite its value"

  Scenario: It was processed, and is queued again
    Given 1 change is queued
    And the keyword job has run
    And 1 change is queued
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000001A"

  Scenario: It failed, and Imaging no longer lists it
    Given 1 change is queued
    And OnBase refuses every call
    And the keyword job has run
    When Imaging deletes record 1
    And the keyword job runs
    Then it ends with exit code 0
    And the history of record 1 is "Decided, Attempted, Failed, Withdrawn"

  Scenario: Its mark is owed, and Imaging no longer knows it
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And Imaging deletes record 1
    And the keyword job runs
    Then it ends with exit code 0
    And the history of record 1 is "Decided, Attempted, Sent, Failed, Withdrawn"

  Scenario: A correction makes it older than a value that has since been sent
    Given these changes are queued:
      | id | doc type group | claim    | keyword  | to     |
      | 1  | LEGAL          | 7000001A | ADJUSTR  | Okafor |
      | 2  | CLAIMS         | 7000001A | ADJUSTER | Patel  |
    And the keyword job has run and kept going
    And these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
    When the keyword job runs
    Then OnBase is sent the values "PATEL"
    And only records 2, 1 are marked
    And the history of record 1 says "No call for claim number 7000001A: a later record has already sent a newer value. [OPS-006]"

  Scenario Outline: A corrected record that cannot touch what a newer change set
    Given these changes are queued:
      | id | doc type group | claim    | keyword   |
      | 1  | LEGAL          | 7000001A | ADJUSTR   |
      | 2  | CLAIMS         | <claim>  | <keyword> |
    And the keyword job has run and kept going
    And these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | ADJUSTER |
    When the keyword job runs
    Then OnBase is called for "<claim>, 7000001A"

    Examples:
      | claim    | keyword  |
      | 7000002A | ADJUSTER |
      | 7000001A | EXAMINER |

  Scenario Outline: A corrected record that may share some documents with a newer change
    Given the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"
    And these changes are queued:
      | id | doc type group | claim    | policy   | keyword  |
      | 1  | LEGAL          | 7000001A |          | ADJUSTR  |
      | 2  | <group>        | <claim>  | <policy> | ADJUSTER |
    And the keyword job has run and kept going
    And these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | ADJUSTER |
    And the keyword job has run
    When the keyword job runs
    Then the error says "record 1: as corrected, it could overwrite the newer ADJUSTER that record 2 sent"
    And the history of record 1 says "[OPS-006]"
    And OnBase is called 1 time

    Examples:
      | group  | claim    | policy |
      | CLAIMS |          | 800123 |
      | POLICY | 7000001A |        |
