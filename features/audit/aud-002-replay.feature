@AUD-002 @departure
Feature: Every decision can be made again from the journal alone

  Background:
    Given document counting is on
    And these changes are queued:
      | id | claim    | keyword            | from | to     | documents |
      | 1  | 7000001A | ADJUSTER           | Lee  | Okafor | 2         |
      | 2  | 7000002A | CLAIM SECURED FLAG | O    | T      | 2         |
      | 3  | 7000003A | CLAIM SECURED FLAG | O    | R      | 2         |
      | 4  | 7000004A | ADJUSTER           | Lee  | Patel  | 0         |
    And the keyword job has run

  Scenario: The decisions followed the rules
    When the auditor replays the journal
    Then it ends with exit code 0
    And the log says "Replayed 4 decisions"

  Scenario: A rule has changed since
    Given the code "T" no longer secures a claim
    When the auditor replays the journal
    Then it ends with exit code 4
    And the replay names only record 2

  Scenario: What if documents had not been counted?
    When the auditor replays the journal with counting off
    Then the replay names only record 4

  Scenario: What was sent is not what was decided
    Given someone changes "OKAFOR" to "MALLORY" in the journal's record of a call
    When the auditor replays the journal
    Then it ends with exit code 4
    And the replay names only record 1
