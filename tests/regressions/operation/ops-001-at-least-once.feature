@OPS-001
Feature: Further cases of OPS-001
  The rule is stated in features/operation/ops-001-at-least-once.feature.

  Background:
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |

  Scenario: A reply is lost
    Given OnBase's reply for "7000001A" is lost
    And the keyword job has run
    When the trouble is over
    And the keyword job runs
    Then OnBase is called for "7000001A, 7000001A, 7000002A"
    And the history of record 1 says "The call for claim number 7000001A failed (in doubt): the reply was lost. [OPS-001]"
    And the history of record 1 says "this may be a duplicate"

  Scenario: The job crashes just after a mark
    Given the job crashes just after Imaging marks record 2
    And the keyword job has run
    When the trouble is over
    And the keyword job runs
    Then OnBase is called for "7000001A, 7000002A"
    And the history of record 2 is "Listed, Decided, Attempted, Sent, Processed"
