@DEP-010 @departure
Feature: The brake stops a run that would archive implausibly many claims
  The legacy job archived whatever was listed, so a wrong listing or a lost journal could delete in
  bulk. Here a run over its limit sends and marks nothing, and fails with the error code "brake". So
  does each later run, until the listing shrinks or an operator approves. The first row that fits
  gives the limit:

  | When                           | The limit is                                         |
  | The run has --approve N        | N, for that run alone                                |
  | The journal has never archived | 0, since it may stand in for a lost one              |
  | retention.max_claims is set    | that number                                          |
  | Otherwise                      | three times the largest recent run, but at least 500 |

  Recent runs are the last 60, including those of earlier releases. An approved run does not raise
  later limits, so a site that often has over 500 claims should set max_claims. The history says who
  approved. The commands status and check, and a dry run, show the stop, and any command that they
  suggest includes the approval that it needs.

  The brake cannot notice wrong claims in a listing of plausible size.

  Background:
    Given the batch size is "100"
    And today is 2025-03-03
    And no run is approved unless a step says so

  Scenario: A new site's first run needs approval
    Given 3 claims are due
    When the retention job runs
    Then it ends with exit code 5
    And the error has the code "brake"
    And the error says "3 claims, on a journal that has never archived any"
    And the error says "onbase-sync retention --date 2025-03-03 --approve 3"
    And nothing was sent or marked

  Scenario: An operator approves
    Given the account in use is "night_operator"
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the retention job has run
    When the operator runs the last command of the error
    Then it ends with exit code 0
    And OnBase archives "05000001B, 05000002B, 05000003B"
    And the whole history says "night_operator approved up to 3 claims for this run. [DEP-010]"
    And the status says "Nothing is stuck."
    And the journal replays

  Scenario: After runs of 20 claims, a listing of 20,000 is stopped
    Given earlier runs archived "20 approved, 20, 20" claims
    And 20000 more claims are due
    And the retention job has run
    When the retention job runs
    Then it ends with exit code 5
    And the error says "20,000 claims, more than the usual limit of 500"
    And nothing was sent or marked
    And the status says "would have archived 20,000 claims"
    And the status says "onbase-sync retention --date 2025-03-03 --approve 20000"
    And a monitor is told that the jobs are not healthy
