@OPS-003 @departure
Feature: A run can keep going past a failed record, without changing the final values
  The legacy job stopped at the first failure, so one bad record blocked the queue. With
  --keep-going, a run holds only the records that must wait for a failed or held one, does the rest,
  and ends with exit code 5. For example, suppose that record 7 fails to set the adjuster of a
  policy. Record 8 sets the adjuster of a claim on another policy, and goes. Record 9 sets it for a
  claim on that same policy, and waits, since record 7 would later overwrite it.

  A key change is a renumbering, or a claim's move to another policy. A call is out of date once a
  newer key change takes documents from or to a key that the call names or sets. The same change,
  queued for another doc type group, does not count.

  Any two calls relate in the first of these ways that fits. The dry run, resending (OPS-015),
  read-back and OPS-013 use the same four relations.

  - Key change: one call changes key A to B, and the other finds its documents by A or B, unless
    both set one keyword to one value. The newer call waits.
  - Same target: they have the same keyword, custom query and key, the older is no key change, and
    no record between them changes that key. The newer call goes, and the older is later skipped.
  - Independent: they set different keywords, or the same value. Or they go by different keys of one
    type. Or they go by a claim and by a policy that is not the claim's, and neither is out of date.
    The newer call goes.
  - May overlap: anything else, such as a claim and its policy, or one claim in two custom queries.
    The newer call waits.

  A claim's policy is the one that its update names, and may be any if it names none. A call that
  sets a narrower key, such as a claim number by policy, may change any key of that type. An update
  with no documents counts, since it may have some tomorrow. A record with no keyword, or an
  unusable key, holds only records that share one of its other keys. A failed mark holds back no
  call, only the marks of records that are not independent of its own.

  Confirm two assumptions with Imaging's owners. An update names the policy that is on its claim's
  documents, unless a queued record is about to change it. A number is not used again before its
  renumbering has been sent.

  A refused sign-in ends the run at once, so that the account is not locked out. So does an outage
  of either system: five records in a row that meet no connection, 404, 429 or 503. Timeouts, lost
  replies, 502 and 504 count only if the system does not answer a probe either. A fault, a result of
  0, a bare 500 or a rejected mark is about one call, and never counts.

  Scenario Outline: Record 1 fails to set the adjuster of claim 7000001A, on policy 800123
    It fails because its doc type group, LEGAL, has no custom query.

    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | policy   | keyword   | to      |
      | 1  | LEGAL          | 7000001A | 800123   | ADJUSTER  | Old     |
      | 2  | CLAIMS         | <claim>  | <policy> | <keyword> | <value> |
    When the keyword job runs and keeps going
    Then it ends with exit code 5
    And record 2 is <fate>

    Examples:
      | claim    | policy | keyword      | value    | fate   | because                                    |
      | 7000001A |        | ADJUSTER     | New      | held   | the two groups may share documents         |
      | 7000001A |        | ADJUSTER     | Old      | marked | the same value                             |
      | 7000002A |        | ADJUSTER     | New      | marked | another claim                              |
      | 7000001A |        | EXAMINER     | New      | marked | another keyword                            |
      |          | 800123 | ADJUSTER     | New      | held   | the policy's documents include the claim's |
      |          | 800999 | ADJUSTER     | New      | marked | not that claim's policy                    |
      | 7000001A |        | CLAIM NUMBER | 7000009A | held   | it changes what record 1 searches by       |
