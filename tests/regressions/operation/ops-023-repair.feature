@OPS-023
Feature: Further cases of OPS-023
  The rule is stated in features/operation/ops-023-repair.feature.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents

  Scenario: After three repairs, a person is needed
    Given its "ADJUSTER" changed from "Lee" to "Okafor"
    And OnBase loses the next 9 calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired 5 times
    Then it ends with exit code 4
    And OnBase is called 4 times
    And the status says "it has been sent again three times"

  Scenario: A repair for a policy would undo the newer call for one of its claims
    Given OnBase holds these documents:
      | document | claim    | policy | ADJUSTER |
      | 101      | 7000001A | 800123 | LEE      |
      | 102      | 7000001A | 800123 | LEE      |
      | 103      | 7000002A | 800123 | LEE      |
      | 104      | 7000002A | 800123 | LEE      |
    And these changes are queued:
      | id | claim    | policy | to     |
      | 1  |          | 800123 | Okafor |
      | 2  | 7000002A | 800123 | Patel  |
    And OnBase loses the next call for "800123"
    And the keyword job has run
    When OnBase is read back and repaired
    Then OnBase is called 2 times
    And the status says "onbase-sync resend --record 1 2 --reason"
