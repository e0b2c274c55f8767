@OPS-013 @departure
Feature: The newest value always wins
  A record can come to be sent after a newer one, because Imaging corrected it, listed it again or
  listed it late. The legacy job sent it, and the older value won. Here each of its calls is
  compared with every newer call that OnBase accepted, or may have accepted. OPS-003 defines the
  relations.

  | If the two calls        | The older call is              |
  | have the same target    | skipped                        |
  | are independent         | sent                           |
  | may overlap             | failed, for a person to settle |
  | involve a change of key | failed, for a person to settle |

  An older call that would fail, or that is a key change, is skipped if OnBase has already accepted
  the same call for that record. In three more cases it fails:

  - A newer change was dismissed, and perhaps set by hand, or had no documents yet, and the call is
    not independent of it.
  - Its record first appeared after the newer one had finished. Imaging may have restarted its ids,
    and a silent skip would lose updates. If it has, start a new journal.
  - Its record is from before a restore, and has since been corrected or listed again, or was being
    resent or repaired when the backup was made. The journal may lack newer calls.

  Where a resend (OPS-015) would put everything in order, the status gives that command. Otherwise
  set the keyword by hand where it is still right, and dismiss the record.

  Scenario Outline: Record 1 is corrected after record 2 has gone through
    At first, record 1 has a misspelt keyword and a doc type group with no custom query, and fails.

    Given document counting is on
    And the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"
    And these changes are queued:
      | id | doc type group | claim    | policy   | keyword   | to      | documents   |
      | 1  | LEGAL          | 7000001A | 800123   | ADJUSTR   | Old     | 2           |
      | 2  | <group>        | <claim>  | <policy> | <keyword> | <value> | <documents> |
    And the keyword job has run and kept going
    When these changes have been queued since:
      | id | claim    | policy | keyword  | to  |
      | 1  | 7000001A | 800123 | ADJUSTER | Old |
    And the keyword job runs
    Then record 1 <fate>

    Examples:
      | group  | claim    | policy | keyword  | value | documents | fate       | because                                    |
      | CLAIMS | 7000001A |        | ADJUSTER | New   | 2         | is skipped | the newer call has replaced it             |
      | CLAIMS | 7000002A |        | ADJUSTER | New   | 2         | is sent    | another claim                              |
      | CLAIMS | 7000001A |        | EXAMINER | New   | 2         | is sent    | another keyword                            |
      | POLICY | 7000001A |        | ADJUSTER | Old   | 2         | is sent    | the same value                             |
      | CLAIMS |          | 800999 | ADJUSTER | New   | 2         | is sent    | not that claim's policy                    |
      | CLAIMS |          | 800123 | ADJUSTER | New   | 2         | fails      | the policy's documents include the claim's |
      | POLICY | 7000001A |        | ADJUSTER | New   | 2         | fails      | two custom queries may share documents     |
      | CLAIMS | 7000001A |        | ADJUSTER | New   | 0         | fails      | documents filed since have the newer value |
