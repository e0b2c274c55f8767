@OPS-001 @departure
Feature: No keyword update is lost, whenever the job dies
  A call that may or may not have arrived is sent again, before anything later. The history shows it.

  Background:
    Given 2 changes are queued

  Scenario Outline: The job crashes around a call
    Given the job crashes just <when> it calls OnBase for "7000001A"
    And the keyword job has run
    When the trouble is over
    And the keyword job runs
    Then OnBase is called for "<calls>"
    And only records 1, 2 are marked
    And the history of record 1 says "this may be a duplicate. [OPS-001]"

    Examples:
      | when   | calls                        |
      | before | 7000001A, 7000002A           |
      | after  | 7000001A, 7000001A, 7000002A |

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
