@OPS-002 @departure
Feature: A call is tried up to three times, where that is safe
  The legacy jobs did not retry a call to OnBase, so a brief outage ended the run. Here the job
  waits 0.5 seconds and then 1 second, or for as long as the server asks, if that is at most five
  minutes.

  A keyword call is retried only after no connection, or the status 429 or 503. An archive is
  retried only if it was certainly not stored (DEP-017). Imaging's listings and marks are always
  safe to repeat.

  Background:
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |

  Scenario: OnBase is unavailable twice
    Given OnBase is unavailable for 2 calls
    When the keyword job runs
    Then the record is marked processed
    And the job waited 0.5, 1 seconds

  Scenario: A lost reply from OnBase is not retried
    Given OnBase's reply for "7000001A" is lost
    When the keyword job runs
    Then OnBase is called 1 time
