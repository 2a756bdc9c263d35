package selector_test

import (
	"fmt"
	"log"
	"time"

	"github.com/steady/steady/selector"
)

func ExampleIdentity() {
	id := selector.Identity{App: "shipper", Instance: "prod", Component: "agent"}
	fmt.Println(id.Name())
	fmt.Println(id.Selector())
	// Output:
	// prod-shipper-agent
	// map[app.kubernetes.io/component:agent app.kubernetes.io/instance:prod app.kubernetes.io/name:shipper]
}

func ExampleIdentity_Name() {
	// Joined by hyphens alone, these two would collide.
	fmt.Println(selector.Identity{Instance: "prod-fluent", App: "bit", Component: "agent"}.Name())
	fmt.Println(selector.Identity{Instance: "prod", App: "fluent-bit", Component: "agent"}.Name())
	// Output:
	// prod-fluent-bit-agent
	// prod-fluent-bit-agent--2njp5rxpfid7
}

func ExampleIdentity_Selector() {
	fmt.Println(selector.Identity{App: "shipper", Instance: "1.2.3+b4"}.Selector())
	// Output: map[app.kubernetes.io/component: app.kubernetes.io/instance:1.2.3-b4--ir655342rwky app.kubernetes.io/name:shipper]
}

func ExampleIdentity_Labels() {
	id := selector.Identity{App: "shipper", Instance: "prod", Component: "agent"}
	labels := id.Labels(selector.Labels{"team": "ops", "app.kubernetes.io/name": "mine"})
	fmt.Println(labels["team"], labels["app.kubernetes.io/name"])
	// Output: ops shipper
}

func ExampleIdentity_Adopt() {
	// An earlier release selected on other labels.
	template := selector.Labels{"app.kubernetes.io/name": "log-shipper"}
	live, err := selector.From(&selector.Spec{MatchLabels: template})
	if err != nil {
		log.Fatal(err)
	}

	id := selector.Identity{App: "shipper", Instance: "prod", Component: "agent"}
	adoption, err := id.Adopt(live, template)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(live.Matches(adoption.Labels), adoption.Pinned)
	fmt.Println(adoption.Service)
	// Output:
	// true [app.kubernetes.io/name]
	// map[app.kubernetes.io/name:log-shipper]
}

func ExampleParseRef() {
	unset, _ := selector.ParseRef("")
	named, _ := selector.ParseRef("default")
	fmt.Println(unset == named, unset == selector.Ref{}, unset)
	// Output: true true default
}

func ExampleResolve() {
	owners := []selector.Owner{
		{ID: "audit", Created: time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)},
		{ID: "infra", Created: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)},
	}
	fmt.Printf("%+v\n", selector.Resolve(selector.Ref{}, "", owners))
	fmt.Printf("%+v\n", selector.Resolve(selector.Ref{}, "audit", owners))
	// Output:
	// {Winner:infra Losers:[audit]}
	// {Winner:audit Losers:[infra]}
}

func ExampleParse() {
	s, err := selector.Parse("tier in (web, api), !canary")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s)
	fmt.Println(s.Matches(selector.Labels{"tier": "web"}))
	// Output:
	// !canary,tier in (api,web)
	// true
}

func ExampleFrom() {
	s, err := selector.From(&selector.Spec{
		MatchLabels:      selector.Labels{"app": "shop"},
		MatchExpressions: []selector.Requirement{{Key: "env", Operator: "NotIn", Values: []string{"dev"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s)
	// Output: app=shop,env!=dev
}

func ExampleEverything() {
	fmt.Println(selector.Everything().Matches(nil), selector.Selector{}.Matches(nil))
	// Output: true false
}

func ExampleSelector_Matches() {
	s, _ := selector.Parse("app=shop,tier!=api")
	fmt.Println(s.Matches(selector.Labels{"app": "shop"}))
	fmt.Println(s.Matches(selector.Labels{"app": "shop", "tier": "api"}))
	// Output:
	// true
	// false
}

func ExampleSelector_String() {
	s, _ := selector.Parse("tier in (web, api), app == shop")
	fmt.Println(s)
	fmt.Println(selector.Selector{})
	// Output:
	// app=shop,tier in (api,web)
	// nothing,!nothing
}

func ExampleSelector_Overlaps() {
	a, _ := selector.Parse("app=shop,tier in (web,api)")
	b, _ := selector.Parse("tier!=api,zone=eu")
	fmt.Println(a.Overlaps(b))
	// Output: map[app:shop tier:web zone:eu] true
}

func ExampleSelector_Subsumes() {
	wide, _ := selector.Parse("env!=dev")
	narrow, _ := selector.Parse("app=shop,env=prod")
	fmt.Println(wide.Subsumes(narrow), narrow.Subsumes(wide))
	// Output: true false
}

func ExampleSelector_Equal() {
	a, _ := selector.Parse("tier in (web,api),tier!=api")
	b, _ := selector.Parse("tier=web")
	fmt.Println(a.Equal(b))
	// Output: true
}

func ExampleName() {
	fmt.Println(selector.Name(63, "prod", "db"))
	fmt.Println(selector.Name(63, "Prod.EU", "db"))
	// Output:
	// prod-db
	// prod-eu-db--357wc7wtpfe3
}

func ExampleValue() {
	fmt.Println(selector.Value("1.2.3"), selector.Value("1.2.3+b4"))
	// Output: 1.2.3 1.2.3-b4--ir655342rwky
}

func ExampleValidate() {
	fmt.Println(selector.Validate(selector.Labels{"version": "1.2.3+b4"}))
	// Output: selector: value "1.2.3+b4" of key "version" may hold only ASCII letters, digits, '-', '_' and '.'
}
