@OPS-014
Feature: Further cases of OPS-014
  The rule is stated in features/operation/ops-014-late-calls.feature.

  Background:
    Given the timeout is 60 seconds
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |

  Scenario: A proxy answers "unavailable" after passing the call on
    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And OnBase spends 3 seconds on the next call, and a proxy answers 503
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the history of record 1 says "An earlier try may have arrived too"

  Scenario: The wait still comes after the call's record has been finished
    Given OnBase spends 3 seconds on the next call, and the job is killed
    And the keyword job has run 2 times
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW"
    And the history of record 1 says "The run was interrupted during the call for claim number 7000001A"

  Scenario Outline: The job does not wait before an independent call
    Given OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And these changes are queued:
      | id | claim   | to      |
      | 2  | <claim> | <value> |
    When the keyword job runs
    Then it ends with exit code 0
    And the job did not wait

    Examples:
      | claim    | value | because        |
      | 7000002A | New   | another claim  |
      | 7000001A | Old   | the same value |

  Scenario Outline: The job waits once, whatever the clock says
    Given OnBase spends 3 seconds on the next call, and its reply is lost
    And the keyword job has run
    And the clock is <error> seconds wrong
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run
    And these changes are queued:
      | id | claim    | to     |
      | 3  | 7000001A | Newest |
    When the keyword job runs
    Then OnBase is sent the values "OLD, OLD, NEW, NEWEST"
    And the job waited up to 60 seconds

    Examples:
      | error |
      | -3600 |
      | 3600  |
