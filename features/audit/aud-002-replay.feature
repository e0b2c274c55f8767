@AUD-002 @addition
Feature: Every decision can be made again from the journal alone
  The command replay makes each decision again from its stored inputs, with this release's rules. It
  shows both sides of each difference, and then ends with exit code 4. It also checks that each
  history could have happened:

  - What was sent is what was decided.
  - Each event belongs to a run, whose counts, account and settings agree with it.
  - No claim was archived twice, under a legal hold or past the brake, and no two batches share a
    document.

  With --set, it shows what another setting for counting, custom queries or flags would have
  changed.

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

  Scenario: The auditor asks what would have changed with counting off
    When the auditor replays the journal with the setting "keywords.count_documents=false"
    Then the replay names only record 4
