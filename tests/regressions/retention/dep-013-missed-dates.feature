@DEP-013
Feature: Further cases of DEP-013
  The rule is stated in features/retention/dep-013-missed-dates.feature.

  Background:
    Given the batch size is "100"
    And today is 2025-03-01
    And the claim "05000001B" falls due on 2025-03-01
    And the claim "05000002B" falls due on 2025-03-02
    And the claim "05000003B" falls due on 2025-03-05
    And the claim "05000004B" falls due on 2025-03-09
    And Imaging lists by exact date
    And the retention job has run
    And today is 2025-03-09

  Scenario: The operator catches up
    Given the retention job has run
    When the operator runs the last command of the error
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000004B" and "05000002B" and "05000003B"
    And a monitor is told that the jobs are healthy
    And the status says "Nothing is stuck."

  Scenario: The brake counts all of the dates together
    When the program is started with "retention --catch-up --approve 2"
    Then the error says "onbase-sync retention --catch-up --approve 3"
    And nothing was sent or marked

  Scenario: A date that holds nothing is not asked for again
    Given the retention job has run
    When the retention job runs
    Then Imaging was last asked for "2025-03-09, 2025-03-02, 2025-03-05"

  Scenario: Imaging's listing includes earlier dates
    Given Imaging lists cumulatively
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000002B, 05000003B, 05000004B"
    When the retention job runs
    Then Imaging was last asked for "2025-03-09"

  Scenario: A missed date holds only a claim under a legal hold
    Given a legal hold on "05000002B, 05000003B", because "Audit"
    When the retention job runs
    Then it ends with exit code 0
    When an operator lifts the legal hold on "05000003B", because "Over"
    Then the log says "onbase-sync retention --date 2025-03-05"

  Scenario: A run for a given date does not search for missed ones
    When the program is started with "retention --date 2025-03-05"
    Then it ends with exit code 0
    And Imaging was last asked for "2025-03-05"

  Scenario: Only the last 92 dates are searched
    Given today is 2025-06-05
    When the retention job runs
    Then the error says "no run completed: 2025-03-05, 2025-03-09."

  Scenario: A date that was found missed is never too old
    Given the retention job has run
    And today is 2025-12-01
    When the retention job runs
    Then the error says "no run completed: 2025-03-02, 2025-03-05."

  Scenario: The next night finishes a date on which the run failed
    Given the program was started with "retention --catch-up"
    And the claim "05000005B" falls due on 2025-03-10
    And today is 2025-03-10
    And OnBase is down
    And the retention job has run
    And today is 2025-03-11
    When the trouble is over
    And the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000002B" and "05000003B" and "05000004B" and "05000005B"

  Scenario: A date that was begun under a wrong clock is closed unsent
    Given the program was started with "retention --catch-up"
    And the claim "05000005B" falls due on 2026-03-10
    And today is 2026-03-10
    And OnBase is down
    And the retention job has run
    And today is 2025-03-10
    When the trouble is over
    And the retention job runs
    Then nothing was sent or marked
    And the status says "Nothing is stuck."

  Scenario: A missed date cannot be listed
    Given Imaging refuses to list 2025-03-02
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B" and "05000004B"
    And the error says "the claims due on 2025-03-02 could not be listed"
    And the error says "no run completed: 2025-03-05."

  Scenario: The dry run says the same
    When the program is started with "retention --dry-run"
    Then it ends with exit code 5
    And the error says "no run completed: 2025-03-02, 2025-03-05"

  Scenario: Catching up takes no date
    When the program is started with "retention --catch-up --date 2025-03-05"
    Then it ends with exit code 1

  Scenario: A successful run of release 1 completed its date
    Given release 1 ran for 2025-02-26, and archived 20 claims
    And release 1 ran for 2025-02-27, and archived 20 claims
    And the claim "05000005B" falls due on 2025-02-25
    And the claim "05000006B" falls due on 2025-02-27
    And the claim "05000007B" falls due on 2025-02-28
    When the retention job runs
    Then the error says "no run completed: 2025-02-28, 2025-03-02, 2025-03-05."

  Scenario: A date is not complete while its claims are in doubt
    Given the job crashes just before it calls OnBase for "05000004B"
    And the retention job has run
    And today is 2025-03-10
    And the retention job has run
    When the trouble is over
    And an operator resolves the batch as not archived, because "Nothing there"
    And the retention job runs
    Then OnBase archives "05000001B" and "05000004B"

  Scenario: The brake stops a catch-up, and the operator runs each date by itself
    Given no run is approved unless a step says so
    And the program was started with "retention --date 2025-03-09"
    And the program was started with "retention --catch-up --approve 1"
    When the program is started with "retention --date 2025-03-02"
    Then it ends with exit code 0
    When the program is started with "retention --date 2025-03-05"
    Then the status says "Nothing is stuck."

  Scenario Outline: The command that catches up allows for the brake
    Given the most claims for one run is set to 1
    And the claim "05000005B" falls due on 2025-03-09
    And the retention job has run
    And the program was started with "<since>"
    When the operator runs the last command of the <source>
    Then it ends with exit code 0
    And the status says "Nothing is stuck."

    Examples:
      | since                       | source |
      | retention                   | error  |
      | retention --approve 2       | error  |
      | retention --approve 2       | status |
