@DEP-010
Feature: Further cases of DEP-010
  The rule is stated in features/retention/dep-010-brake.feature.

  Background:
    Given the batch size is "100"
    And today is 2025-03-03
    And no run is approved unless a step says so

  Scenario: The limit in the settings does not apply to a journal that has never archived
    Given the most claims for one run is set to 2000
    And 1 claim is due
    When the retention job runs
    Then the error says "never archived any"

  Scenario: A first run with nothing due needs no approval, and earns none
    Given the retention job has run
    And 1 claim is due
    When the retention job runs
    Then the error says "never archived any"

  Scenario: More are due than were approved
    Given 4 claims are due
    When the program is started with "retention --approve 3"
    Then the error says "4 claims, more than the 3 approved"
    And nothing was sent or marked

  Scenario Outline: The limit follows the runs that needed no approval
    Given earlier runs archived "<runs>" claims
    And <due> more claims are due
    When the retention job runs
    Then it ends with exit code <code>
    And the journal replays

    Examples:
      | runs                | due | code |
      | 1 approved          | 500 | 0    |
      | 1 approved          | 501 | 5    |
      | 1 approved, 200, 5  | 600 | 0    |
      | 1 approved, 200, 5  | 601 | 5    |
      | 600 approved        | 501 | 5    |

  Scenario Outline: A large run is remembered for 60 runs
    Given earlier runs archived "1 approved, 200" claims
    And the retention job has run <runs> times more
    And 600 more claims are due
    When the retention job runs
    Then it ends with exit code <code>

    Examples:
      | runs | code |
      | 59   | 0    |
      | 60   | 5    |

  Scenario Outline: The settings give the limit
    Given earlier runs archived "1 approved" claims
    And the most claims for one run is set to <limit>
    And <due> more claims are due
    When the retention job runs
    Then it ends with exit code <code>

    Examples:
      | limit | due | code |
      | 2     | 2   | 0    |
      | 2     | 3   | 5    |
      | 700   | 700 | 0    |

  Scenario: A braked run does not even repeat a failed mark
    Given 1 claim is due
    And Imaging refuses to mark claims
    And the program was started with "retention --approve 1"
    And 501 more claims are due
    When the trouble is over
    And the retention job runs
    Then the error has the code "brake"
    And nothing was sent or marked

  Scenario: An unsafe claim does not let the batches ahead of it past the brake
    Given the claims "05000001B, 05*, 05000003B" are due
    And the batch size is "1"
    When the program is started with "retention --approve 1"
    Then the error says "2 claims, more than the 1 approved"
    And nothing was sent or marked

  Scenario: The dry run shows the claims, and the stop
    Given the claims "05000001B, 05000002B" are due
    When the program is started with "retention --dry-run"
    Then it ends with exit code 5
    And the log has the line "Batch 1 would archive 2 claims: 05000001B, 05000002B"
    And the error says "--approve 2"

  Scenario: The stop ends when Imaging's listing is corrected
    Given earlier runs archived "1 approved" claims
    And 501 more claims are due
    And the retention job has run
    And 0 claims are due
    And today is 2025-03-04
    When the retention job runs
    Then it ends with exit code 0
    And the status says "Nothing is stuck."

  Scenario: A run that fails after its approval says that it needs one again
    Given 2 claims are due
    And OnBase refuses every call
    When the program is started with "retention --approve 2"
    Then the error says "To try again: onbase-sync retention --date 2025-03-03 --approve 2"

  Scenario: A site that upgrades with its journal runs on unattended
    Given release 1 ran for 2025-03-02, and archived 300 claims
    And 900 claims are due
    When the retention job runs
    Then it ends with exit code 0
    And the journal replays

  Scenario Outline: The command for after a correction allows for the corrected claims
    Given the claims "05*, 05*, 05000003B" are due
    And the program was started with "retention --approve 3"
    When Imaging corrects the claims to "05000001B, 05000002B, 05000003B"
    And the operator runs <command>
    Then it ends with exit code 0
    And OnBase archives "05000001B, 05000002B, 05000003B"

    Examples:
      | command                                                   |
      | the command that the error gives for after the correction |
      | the last command of the status                            |

  Scenario: The status allows for the limit in the settings
    Given earlier runs archived "1 approved" claims
    And the most claims for one run is set to 2
    And 3 more claims are due
    And OnBase refuses every call
    And the program was started with "retention --approve 3"
    When the trouble is over
    And the operator runs the last command of the status
    Then it ends with exit code 0

  Scenario: The command for a claim whose legal hold is lifted allows for the brake
    Given the claim "05000001B" is due
    And a legal hold on "05000001B", because "Audit"
    And the retention job has run
    When an operator lifts the legal hold on "05000001B", because "Over"
    Then the log says "onbase-sync retention --date 2025-03-03 --approve 1"

  Scenario: The stop ends when a run for another date archives its claims
    Given 3 claims are due
    And the retention job has run
    When the program is started with "retention --date 2025-03-02 --approve 3"
    Then the status says "Nothing is stuck."

  Scenario: The stop outlasts a run for another date that has other claims
    Given Imaging lists by exact date
    And the claim "05000001B" falls due on 2025-03-02
    And the claims "05000002B, 05000003B" fall due on 2025-03-03
    And the retention job has run
    When the program is started with "retention --date 2025-03-02 --approve 1"
    Then it ends with exit code 0
    And the status says "would have archived 2 claims"
