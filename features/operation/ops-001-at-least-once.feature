@OPS-001 @addition
Feature: No keyword update is lost, whenever the job dies
  The journal records each call before it is made. If a call's outcome is unknown, the next run
  sends it again before anything later, and the history shows the possible duplicate.

  Scenario Outline: The job crashes around a call
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
    And the job crashes just <when> it calls OnBase for "7000001A"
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
