@OPS-023 @departure
Feature: A repair sends a lost call again, and nothing else
  A repair goes the keyword job's own way, with its lock and its pause, and marks nothing. The next
  confirm reads it. A call is repaired once in a run, and three times in all.

  A repair never unsecures documents, and never goes if it could undo a newer call. Such a call
  needs a person, who is given the resend that would put it right.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents

  Scenario: A claim's documents were left open
    Given its "CLAIM SECURED FLAG" changed from "" to "R"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 0
    And the documents of "7000001A" show "Y, Y" for "CLAIM SECURED FLAG"
    When OnBase is read back
    Then the findings of record 1 are "Lost, SentAgain, Confirmed"
    And a monitor is told that the jobs are healthy

  Scenario: After three repairs, a person is needed
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next 9 calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired 5 times
    Then it ends with exit code 4
    And OnBase is called 4 times
    And the status says "it has been sent again three times"

  Scenario: A repair never opens secured documents
    Given its "CLAIM SECURED FLAG" changed from "R" to ""
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And OnBase is called 1 time
    And the status says "onbase-sync resend --record 1 --reason"

  Scenario: A repair for a policy would undo the newer call for one of its claims
    Given claim "7000001A" is on policy "800123"
    And claim "7000002A" is on policy "800123"
    And these changes are queued:
      | id | claim    | policy | to     |
      | 1  |          | 800123 | Okafor |
      | 2  | 7000002A | 800123 | Patel  |
    And OnBase loses the next call for "800123"
    And the keyword job has run
    When OnBase is read back and repaired
    Then OnBase is called 2 times
    And the status says "onbase-sync resend --record 1 2 --reason"
