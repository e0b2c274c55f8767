@OPS-015
Feature: Further cases of OPS-015
  The rule is stated in features/operation/ops-015-resend.feature.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | doc type group | claim    | to  |
      | 1  | CLAIMS         | 7000001A | Old |
      | 2  | CLAIMS         | 7000001A | New |
      | 3  | CLAIMS         | 7000003A | Lee |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"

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
