@OPS-015 @departure
Feature: Finished records can be sent again, under today's settings
  A resend never leaves documents with an older value than they had. So a call that a newer one
  replaces is skipped, and one that may overlap a newer call goes only if that record is resent too.
  A change of key, such as a renumbering, is never resent. Nor is a call for a key that a newer
  record has changed. A record that cannot go is left out and named. Nothing is marked.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
      | 2  | 7000001A | New |
      | 3  | 7000003A | Lee |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"

  Scenario: The day after a wrong custom query
    When an operator resends the last run, because "Wrong custom query"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "NEW, LEE"
    And the history of record 2 says "night_operator reopened it to send it again: "Wrong custom query""
    And the status says "Nothing is stuck."
    And the journal replays and verifies

  Scenario: An older record goes only with the newer one that it could overwrite
    When the program is started with "resend --record 1 3 --reason Mend"
    Then it ends with exit code 5
    And the error says "record 1 is left out"
    And the error says "onbase-sync resend --record 1 2"
    And the custom query "Claims Query" is sent the values "LEE"
    And the status says "Nothing is stuck."

  Scenario: The claim has been renumbered since
    Given these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 4  | 7000003A | CLAIM NUMBER | 7000003A | 7000009A |
    And the keyword job has run
    When the program is started with "resend --record 3 4 --reason Mend"
    Then it ends with exit code 5
    And record 3 is sent only once
    And record 4 is sent only once
    And the status says "Nothing is stuck."

  Scenario: A resend that is killed is finished by the next keyword run
    Given the job crashes just after it calls OnBase for "7000001A"
    When an operator resends the last run, because "Wrong custom query"
    Then a monitor is told that the jobs are not healthy
    When the trouble is over
    And the keyword job runs
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "NEW, NEW, LEE"
