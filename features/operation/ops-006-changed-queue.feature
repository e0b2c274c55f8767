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

  Scenario: It was corrected to another claim, after its call had gone out
    Nothing undoes the first call, so it is a problem until someone has seen to it.

    Given these changes are queued:
      | id | claim    | keyword            | from | to |
      | 1  | 7000001A | CLAIM SECURED FLAG | R    | O  |
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And these changes have been queued since:
      | id | claim    | keyword            | from | to |
      | 1  | 7000002A | CLAIM SECURED FLAG | R    | O  |
    And the keyword job runs
    Then OnBase is called for "7000001A, 7000002A"
    And the status says "set CLAIM SECURED FLAG to "N" on the documents of claim number 7000001A"
    When an operator dismisses record 1, because "Secured again by hand"
    Then a monitor is told that the jobs are healthy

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
    Then the history of record 1 is "Listed, Decided, Attempted, Sent, Failed, Processed"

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
    And the history of record 1 is "Listed, Decided, Attempted, Failed, Withdrawn"

  Scenario: Its mark is owed, and Imaging no longer knows it
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And Imaging deletes record 1
    And the keyword job runs
    Then it ends with exit code 0
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Failed, Withdrawn"

  Scenario: Imaging accepts its marks, and goes on listing it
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
    Given 1 change is queued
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
