@OPS-015 @addition
Feature: Finished records can be sent again, under today's settings
  The command resend puts right the effect of a wrong setting, such as a custom query. It decides
  the records again and sends them in order of id, with the keyword job's lock and pause. It takes
  finished records, and those that failed because of a newer call. It marks nothing, and does not
  undo what the wrong calls did.

  A resend never leaves documents with an older value than they had. In the terms of OPS-003:

  | A call that                         | Is                                     |
  | is a key change, or is out of date  | never resent                           |
  | has the same target as a newer call | skipped, if that was or will be sent   |
  | may overlap a newer call            | sent only if that record is resent too |
  | is independent of every newer call  | sent                                   |

  A record with a call that cannot go is left out whole. The error names it, and any records that
  would let it go. The others are sent, and the exit code is 5. If an id is unknown or a record
  cannot be decided, nothing is sent. Resending a whole run passes over its dismissed, withdrawn and
  unfinished records. Whatever a failure leaves unsent is a problem until the next keyword run or
  resend finishes it.

  The exception is a restored journal, which may lack newer calls. The status never suggests
  resending a record from before the restore. An operator who has checked its value in Imaging may
  still resend it, unless it unsecures documents.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | doc type group | claim    | keyword  | to  |
      | 1  | CLAIMS         | 7000001A | ADJUSTER | Old |
      | 2  | CLAIMS         | 7000001A | ADJUSTER | New |
      | 3  | CLAIMS         | 7000003A | ADJUSTER | Lee |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"

  Scenario: A run that used the wrong custom query is sent again
    Given the account in use is "night_operator"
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
    And the custom query "Claims Query" is sent the value "LEE"
    And the status says "Nothing is stuck."
