@DEP-001 @departure
Feature: The reply to an asynchronous call is read
  The legacy job never saw the fault of an asynchronous call, and marked its record, so the update
  was lost for good. Here a fault fails the record in either mode, and the record stays in the
  queue.

  Scenario: OnBase refuses an asynchronous call
    Given the job is in asynchronous mode
    And claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "O" to "R"
    And OnBase refuses calls for "7000001A"
    When the keyword job runs
    Then it ends with exit code 5
    And nothing is marked
