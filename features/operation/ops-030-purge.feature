@OPS-030 @departure
Feature: A purge removes old histories, and the journal still guards both jobs
  The journal holds names and claim numbers. An operator can remove the histories that ended before a
  date at least a year back. What is open or under a legal hold stays, and so does every renumbering.
  The journal then no longer knows the old values, so an old record or claim that comes back is not sent.

  Background:
    Given it is three years ago
    And the claims "05000001B, 05000002B" are due
    And the retention job has run
    And 2 changes are queued
    And the keyword job has run
    And three years have passed

  Scenario: Old histories go, and the old logs can still be checked
    When the operator purges what ended more than two years ago
    Then the journal holds nothing about "7000001A, 7000002A, 05000001B, 05000002B"
    When the auditor verifies the journal against the seal in the log
    Then it ends with exit code 0
    And the log says "The journal was purged"

  Scenario: Everything about a claim under a legal hold stays
    Given a legal hold on "7000001A", because "Matter 12"
    When the operator purges what ended more than two years ago
    Then the history of claim "7000001A" says "OKAFOR"
    And the journal holds nothing about "7000002A"

  Scenario: The last year cannot be purged
    When the operator purges what ended more than a month ago
    Then it ends with exit code 1

  Scenario: A journal that was altered is not purged
    Given someone changes "OKAFOR" to "MALLORY" in the journal's record of a call
    When the operator purges what ended more than two years ago
    Then it ends with exit code 4

  Scenario: An old record that Imaging lists again could overwrite a newer value
    Given the operator has purged what ended more than two years ago
    And 1 change is queued
    When the keyword job runs
    Then the error says "purged"
    And OnBase is called 2 times

  Scenario: A claim that was sent for deletion is not sent again
    Given the operator has purged what ended more than two years ago
    When Imaging forgets its marks
    And the retention job runs
    Then the error says "was sent for deletion before"
    And OnBase archives 2 claims in all
