@OPS-006
Feature: Further cases of OPS-006
  The rule is stated in features/operation/ops-006-changed-queue.feature.

  Scenario: A record's value changes, and then changes back
    Given these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the new value of record 1 becomes "Patel"
    And the keyword job runs
    And the new value of record 1 becomes "Okafor"
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, PATEL, OKAFOR"

  Scenario: Only a record's document count changes
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And record 1 comes to have 9 documents
    And the keyword job runs
    Then the history of record 1 is "Listed, Decided, Attempted, Sent, Failed, Processed"

  Scenario: A processed record is queued again
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
    And the keyword job has run
    And these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000001A"

  Scenario: A record fails, and Imaging no longer lists it
    Given 1 change is queued
    And OnBase refuses every call
    And the keyword job has run
    When Imaging deletes record 1
    And the keyword job runs
    Then it ends with exit code 0
    And the history of record 1 is "Listed, Decided, Attempted, Failed, Withdrawn"

  Scenario: A record's mark fails, and Imaging no longer knows the record
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And Imaging deletes record 1
    And the keyword job runs
    Then it ends with exit code 0
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Failed, Withdrawn"

  Scenario: Imaging accepts a record's marks, and goes on listing it
    Given 1 change is queued
    And Imaging ignores the marks of record 1
    And the keyword job has run
    And the keyword job has run
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 1: Imaging still lists it, unchanged, after accepting 2 marks in a row"
    And the error says "To let other records go meanwhile, add --keep-going"
    And OnBase is called 2 times
    And a monitor is told that the jobs are not healthy

  Scenario: Imaging is mended, and a mark takes effect
    Given 1 change is queued
    And Imaging ignores the marks of record 1
    And the keyword job has run 4 times
    When the trouble is over
    And the keyword job runs
    And the keyword job runs
    Then it ends with exit code 0
    And OnBase is called 2 times
    And the status says "Nothing is stuck."

  Scenario: A dismissed record whose mark is ignored is still not sent
    Given 1 change is queued
    And OnBase refuses every call
    And the keyword job has run
    When the trouble is over
    And an operator dismisses record 1, because "A wrong value"
    And Imaging ignores the marks of record 1
    And the keyword job runs
    And the keyword job runs
    Then OnBase is not called

  Scenario: A withdrawn id returns as a new change, with the value that it once sent
    Given these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
    And Imaging refuses to mark record 1
    And the keyword job has run
    And Imaging has deleted record 1
    And the keyword job has run
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | from  | to     |
      | 1  | 7000001A | Patel | Okafor |
    And the keyword job runs
    Then OnBase is sent the values "OKAFOR, OKAFOR"

  Scenario: The id of a change that was withdrawn unsent returns as another change
    Given these changes are queued:
      | id | claim    | keyword            | to |
      | 5  | 7000001A | CLAIM SECURED FLAG | R  |
    And OnBase refuses calls for "7000001A"
    And the keyword job has run
    And Imaging has deleted record 5
    And the keyword job has run
    And these changes are queued:
      | id | claim    |
      | 5  | 7000003A |
    When the keyword job runs
    Then the error says "record 5: its id is that of another change"
    And the status says "record 5 (CLAIM SECURED FLAG of claim number 7000001A)"
    When an operator dismisses record 5, because "Secured by hand"
    And the keyword job runs
    Then it ends with exit code 0
    And OnBase is called for "7000003A"
