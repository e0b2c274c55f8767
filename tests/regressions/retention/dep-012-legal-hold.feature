@DEP-012
Feature: Further cases of DEP-012
  The rule is stated in features/retention/dep-012-legal-hold.feature.

  Background:
    Given today is 2025-03-03
    And the batch size is "100"
    And the claims "05000001B, 05000002B, 05000003B" are due

  Scenario: A claim that is held for two matters stays held until both are over
    Given a legal hold on "05000002B", because "Ortiz v. Alder"
    And a legal hold on "05000002B", because "State audit"
    When an operator lifts the legal hold on "05000002B", because "Over"
    Then it ends with exit code 1
    When an operator lifts the hold for "State audit" from "05000002B", because "Over"
    And the retention job runs
    Then OnBase archives "05000001B, 05000003B"

  Scenario: A claim in the hold file stays held after it leaves the file
    Given the legal hold file lists "05000001B, 05000002B"
    And the retention job has run
    And the legal hold file lists "05000001B"
    When the retention job runs
    Then OnBase archives "05000003B"
    And the legal holds are on "05000001B, 05000002B"

  Scenario: A hold is placed during a run
    Given the batch size is "1"
    And a legal hold is placed on "05000002B" during the call for "05000001B"
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B" and "05000003B"
    And the journal replays

  Scenario: A hold is placed while the run waits to try a call again
    Given a legal hold is placed on "05000002B" while OnBase is unavailable
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B, 05000003B"
    And the log says "1 batch archived, 0 failed, 1 marked, 1 stopped by a legal hold"
    And the status says "Nothing is stuck."
    And the history of the batch of claim "05000002B" says "2 claims went into a later batch; a legal hold keeps 1 claim"
    And the journal replays

  Scenario: Lifting a hold names the date to run again
    Given the account in use is "night_operator"
    And Imaging lists by exact date
    And the claim "05000004B" falls due on 2025-03-03
    And a legal hold on "05000004B", because "Ortiz v. Alder"
    And the retention job has run
    And today is 2025-09-01
    When an operator lifts the legal hold on "05000004b", because "Settled"
    Then the log has the line "Lifted the legal hold on claim 05000004B: "Ortiz v. Alder"."
    And the log says "run: onbase-sync retention --date 2025-03-03"
    When the program is started with "retention --date 2025-03-03"
    Then OnBase archives "05000001B, 05000002B, 05000003B" and "05000004B"
    And the history of claim "05000004B" says "night_operator lifted a legal hold on it"
    And the journal replays

  Scenario: A mistyped number lifts nothing
    Given a legal hold on "05000001B, 05000002B", because "Audit"
    When an operator lifts the legal hold on "05000001B, 5000002B", because "Over"
    Then the error says "there is no legal hold on 5000002B, so none was lifted. There is one on 05000002B."
    And the legal holds are on "05000001B, 05000002B"

  Scenario: Claims under a legal hold do not count against the brake
    Given a legal hold on "05000001B, 05000002B", because "Audit"
    When the program is started with "retention --approve 1"
    Then OnBase archives "05000003B"
