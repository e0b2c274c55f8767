@OP-005
Feature: Each call asks OnBase for one action, on the documents that one query finds
  The custom query is chosen by BR-OBKS-008, and its key by BR-OBKS-006. The action follows
  BR-OBKS-007, and the request type follows BR-OBKS-001. The user name is the job's own account,
  unless the settings give one.

  Scenario Outline: A request holds these fields, and no others
    Given the job is in <mode> mode
    And the custom queries are "CLAIMS|Claims Query"
    And the user name for OnBase is "svc_sync"
    When the job sends OnBase a change of "ADJUSTER" to "<new value>" for claim "7000001A"
    Then the request holds just this:
      | field                    | value          |
      | INS_CustomQuery          | Claims Query   |
      | INS_QueryKeywordType     | CLAIM NUMBER   |
      | INS_QueryKeywordOperator | EQUAL          |
      | INS_QueryKeywordValue    | 7000001A       |
      | INS_QueryKeywordRelation | AND            |
      | INS_ActionOrder          | 0              |
      | INS_Action               | <action>       |
      | INS_DataType             | ADJUSTER       |
      | INS_DataValue            | <value sent>   |
      | INS_RequestType          | <request type> |
      | INS_Username             | svc_sync       |

    Examples:
      | mode         | new value | action | value sent | request type |
      | synchronous  | Okafor    | ADD    | OKAFOR     | SYNCHRONOUS  |
      | asynchronous |           | DELETE | nothing    | ASYNCHRONOUS |
