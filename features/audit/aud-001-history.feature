@AUD-001 @departure
Feature: The history tells what happened to a claim, and why, across both jobs

  Background:
    Given the job is in synchronous mode
    And claim "05000001B" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the claims "05000001B" are due

  Scenario: A claim changed its adjuster, and was later sent for retention
    Given the keyword job has run
    When the retention job runs
    Then the history of claim "05000001B" says "ADJUSTER changed from "Lee" to "Okafor""
    And the history of claim "05000001B" says "document handle 5001. [BR-OBKS-001] (night_operator"
    And the history of claim "05000001B" says "OnBase archived the retention request as document 5002"

  Scenario: How things stood before a failure was mended
    Given OnBase refuses every call
    And the keyword job has run
    And the auditor notes the time
    When the trouble is over
    And the keyword job runs
    Then at the noted time, record 1 stood as "failed (OnBase said no)"

  Scenario: How things stood after a run
    Given the keyword job has run
    And the auditor notes the time
    Then at the noted time, record 1 stood as "sent, and marked processed"
