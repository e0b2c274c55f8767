@AUD-006
Feature: Further cases of AUD-006
  The rule is stated in features/audit/aud-006-report.feature.

  Background:
    Given the custom queries are "CLAIMS|Claims Query"
    And it is 2025-03-02 09:00

  Scenario: The roll-forward of both jobs
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
    And the claims "05000001B, 05000002B, 05000003B" are due
    And a legal hold on "05000003B", because "Litigation"
    And OnBase refuses calls for "7000002A"
    And the keyword job has run
    And the retention job has run
    When the auditor reports on March
    Then the report's table "Keyword job" is:
      | Movement                    | Records |
      | Brought forward             | 0       |
      | New                         | 2       |
      | New again, after an ending  | 0       |
      | Closed: sent                | 1       |
      | Closed: skipped             | 0       |
      | Closed: dismissed           | 0       |
      | Closed: cleared             | 0       |
      | Closed: withdrawn           | 0       |
      | Carried forward             | 1       |
      | Difference, which must be 0 | 0       |
    And the report's table "Claims" is:
      | In the period               | Claims |
      | Sent for deletion           | 2      |
      | In doubt at the end         | 0      |
      | Left out under a legal hold | 1      |
      | Listed, and in no batch...  | 0      |
    And the report's table "Claims sent for deletion" is:
      | Claim     | Status              |
      | 05000001B | archived and marked |
      | 05000002B | archived and marked |
    And the report's table "Legal holds in force at the end" is:
      | Claim     | Reason     |
      | 05000003B | Litigation |

  Scenario: Each exception has its cause, its age, and who closed it and why
    Given the account in use is "night_operator"
    And these changes are queued:
      | id | doc type group | for claim |
      | 1  | LEGAL          | 7000001A  |
      | 2  | CLAIMS         | 7000002A  |
      | 3  | LEGAL          | 7000003A  |
    And OnBase refuses calls for "7000002A", saying "Access denied"
    And the keyword job has run and kept going
    When it is 2025-03-03 09:00
    And an operator dismisses record 1, because "Not in OnBase"
    And it is 2025-03-04 09:00
    And the trouble is over
    And the keyword job runs and keeps going
    And it is 2025-04-02 09:00
    And an operator dismisses record 3, because "Nor this"
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | About    | State  | Age              | Cause                | Closed by                | Why                 |
      | record 3 | open   | 29 days 15 hours | ...LEGAL...          |                          |                     |
      | run ...  | open   | 29 days 15 hours | ...run failed...     |                          |                     |
      | record 1 | closed | 1 day            | ...LEGAL...          | night_operator           | ..."Not in OnBase". |
      | record 2 | closed | 2 days           | ...Access denied... | a run, as night_operator | OnBase accepted...  |
    When the auditor reports on April
    Then the report's table "Exceptions" is:
      | About    | State  | Since            | Why            |
      | run ...  | open   | 2025-03-02 09:00 |                |
      | record 3 | closed | 2025-03-02 09:00 | ..."Nor this". |

  Scenario: A record that was withdrawn unsent is an exception until an operator has spoken
    Given 2 changes are queued
    And the program was started with "keywords --limit 1"
    And Imaging has deleted record 2
    And the keyword job has run
    When the auditor reports on March
    Then the report's table "Exceptions" is:
      | About    | State | Cause                  |
      | record 2 | open  | Imaging withdrew...    |

  Scenario: A killed run is an exception and an interruption, though it recorded no failure
    Given the account in use is "night_operator"
    And OnBase numbers new documents from 5001
    And the claim "05000001B" is due
    And the job crashes just after it calls OnBase for "05000001B"
    And the retention job has run
    When the trouble is over
    And it is 2025-04-01 09:00
    And an operator resolves the batch as document 5001, because "Found it"
    And the retention job runs
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | About     | State | Cause                               |
      | run ...   | open  | The last run never finished...      |
      | date ...  | open  | ...did not complete it.             |
      | batch ... | open  | ...The run ended during the call... |
    And the report's table "Claims sent for deletion" is:
      | Claim     | Status   |
      | 05000001B | in doubt |
    And the report's table "Runs that went wrong" is:
      | Job       | Ending      |
      | retention | interrupted |
    When the auditor reports on April
    Then the report's table "Exceptions" is:
      | About     | Closed by      | Why                                     |
      | run ...   | a run...       | Run ... succeeded.                      |
      | date ...  | a run...       | The date is complete...                 |
      | batch ... | night_operator | ...archived, document 5001: "Found it". |

  Scenario: A batch that proves not to be archived stays an exception until another replaces it
    Given the claim "05000001B" is due
    And the job crashes just after it calls OnBase for "05000001B"
    And the retention job has run
    When the trouble is over
    And an operator places a legal hold on "5000001B", because "Litigation"
    And an operator resolves the batch as not archived, because "Not there"
    And it is 2025-04-01 09:00
    And the retention job runs
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | About           | State  | Cause                               |
      | run ...         | open   | ...                                 |
      | date ...        | open   | ...                                 |
      | batch ...       | open   | ...An operator found no document... |
      | claim 05000001B | closed | ...may already have been sent...    |
    When the auditor reports on April
    Then the report's table "Exceptions" is:
      | About     | State  | Why                |
      | run ...   | closed | ...                |
      | date ...  | closed | ...                |
      | batch ... | closed | Never archived:... |

  Scenario: Claims that a run listed and never reached are counted
    Given the batch size is "1"
    And the claims "05000001B, 05000002B, 05000003B, 05000004B, 05000005B" are due
    And a legal hold on "05000005B", because "Litigation"
    And OnBase refuses calls for "05000002B"
    And the retention job has run
    And the retention job has run
    When the trouble is over
    And it is 2025-04-01 09:00
    And the retention job runs
    And the auditor reports on March
    Then the report's table "Claims" is:
      | In the period              | Claims |
      | Sent for deletion          | 1      |
      | In doubt at the end        | 0      |
      | Left out...                | 1      |
      | Listed, and in no batch... | 2      |
    When the auditor reports on April
    Then the report's table "Claims" is:
      | In the period              | Claims |
      | Sent for deletion          | 3      |
      | In doubt at the end        | 0      |
      | Left out...                | 0      |
      | Listed, and in no batch... | 0      |

  Scenario: The brake, its approval and a legal hold
    Given the account in use is "night_operator"
    And no run is approved unless a step says so
    And the claim "05000001B" is due
    And the retention job has run
    When the program is started with "retention --approve 1"
    And an operator places a legal hold on "05000009B", because "Litigation"
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | About    | State  | Cause                |
      | date ... | closed | The brake stopped... |
      | run ...  | closed | ...the brake...      |
    And the report's table "Operators' actions" is:
      | Account        | Action   | About           |
      | night_operator | Approved | date ...        |
      | night_operator | Placed   | claim 05000009B |

  Scenario: An adoption is an exception and an operator's action
    Given the account in use is "night_operator"
    And the keyword job has run
    When the journal is moved away
    And an operator adopts the journal, because "Unrecoverable"
    And the auditor reports on March
    Then the report's table "Exceptions" is:
      | Cause         | Closed by      | Why                    |
      | ...missing... | night_operator | ...Unrecoverable...    |
    And the report's table "Operators' actions" is:
      | Account        | Action  |
      | night_operator | Adopted |

  Scenario: A clearing whose answer never came may have dropped records unseen
    Given the keyword job has run
    And the job crashes just after Imaging clears
    And the keyword job has run
    When the auditor reports on March
    Then the report's table "By job" is:
      | Job       | Runs | Interrupted | Unanswered clearings |
      | keywords  | 2    | 1           | 1                    |
      | retention | 0    | 0           | 0                    |

  Scenario: The longest gap may run to the end of the period
    Given the keyword job has run
    When it is 2025-03-20 09:00
    And the keyword job runs
    And these changes have been queued since:
      | id | doc type group | for claim |
      | 1  | LEGAL          | 7000001A  |
    And it is 2025-03-30 09:00
    And the keyword job runs
    And the auditor reports on March
    Then the report's table "By job" is:
      | Job       | Runs | Succeeded | Failed |
      | keywords  | 3    | 2         | 1      |
      | retention | 0    | 0         | 0      |
    And the report's table "Longest gaps" is:
      | Job      | Without          | Longest gap | From             | To               |
      | keywords | a run            | 18 days     | 2025-03-02 09:00 | 2025-03-20 09:00 |
      | keywords | a successful run | 18 days     | 2025-03-02 09:00 | 2025-03-20 09:00 |
    When the auditor reports on April
    Then the report's table "Longest gaps" is:
      | Without          | Longest gap | To               |
      | a run            | 30 days     | 2025-05-01 00:00 |
      | a successful run | 30 days     | 2025-05-01 00:00 |

  Scenario: Runs that fail alike share a row, until one succeeds
    Given these changes are queued:
      | id | doc type group | for claim |
      | 1  | LEGAL          | 7000001A  |
    And the keyword job has run 3 times
    When the auditor reports on March
    Then the report's table "Runs that went wrong" is:
      | Job      | Runs | Ending | First error  |
      | keywords | 3    | failed | record 1:... |

  Scenario: A change of settings is told in words, and a run's own options are none
    Given the keyword job has run and kept going
    When the custom queries become "CLAIMS|Claims by Number~LEGAL|Legal Query"
    And it is 2025-04-01 09:00
    And the keyword job runs
    And the auditor reports on April
    Then the report's table "Changes of settings" is:
      | First used       | Change                                                                            |
      | 2025-04-01 09:00 | keywords.custom_queries.CLAIMS changed from "Claims Query" to "Claims by Number". |
      | 2025-04-01 09:00 | keywords.custom_queries.LEGAL was not set, and is now "Legal Query".              |
    When the auditor reports on March
    Then the report's table "Changes of settings" is empty

  Scenario: The calls of the period are counted by what read-back found
    Given the site reads OnBase back
    And these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | ADJUSTER |
      | 2  | 7000002A | ADJUSTER |
    And OnBase loses the next call for "7000002A"
    And the keyword job has run
    When OnBase is read back 10 minutes later
    And an operator waives record 2, because "Mended by hand"
    And the auditor reports on March
    Then the report's table "Read-back" is:
      | Keyword  | Calls accepted | Confirmed | Lost and waived | Not read back |
      | ADJUSTER | 2              | 1         | 1               | 0             |

  Scenario: A call that was lost is timed until it is put right
    Given the site reads OnBase back
    And these changes are queued:
      | id | claim    | keyword  |
      | 1  | 7000001A | ADJUSTER |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back 10 minutes later
    And it is 2025-04-01 09:00
    And an operator waives record 1, because "Mended by hand"
    And the auditor reports on March
    Then the report's table "From queued to sent" is empty
    And the report's table "Still open at the end" is:
      | Keyword  | Longest wait     | The oldest |
      | ADJUSTER | 29 days 15 hours | record 1   |
    When the auditor reports on April
    Then the report's table "From queued to sent" is:
      | Keyword  | Longest |
      | ADJUSTER | 30 days |

  Scenario: A doctored journal yields no report
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
    And the keyword job has run
    And someone changes "7000001A" to "7000009A" in the journal's record of a call
    When the auditor asks for a report of the journal
    Then it ends with exit code 4
    And no file is written
