package kadi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// routes holds the provided tools by network and tool name, each list in order of preference.
type routes map[string]map[string][]*providedTool

// compareProviders puts the longest-connected provider first. Between sessions of one key
// it takes the newest, since the others have most likely died unnoticed.
// Exclusive entries precede shared ones, which they meet only until one is evicted.
func compareProviders(x, y *providedTool) int {
	if x.spec.Exclusive != y.spec.Exclusive {
		if x.spec.Exclusive {
			return -1
		}
		return 1
	}
	return cmp.Or(x.session.firstOpened.compare(y.session.firstOpened), y.session.opened.compare(x.session.opened))
}

func (r routes) add(o *providedTool) {
	for _, network := range o.networks {
		if r[network] == nil {
			r[network] = map[string][]*providedTool{}
		}
		list := r[network][o.spec.Name]
		i, _ := slices.BinarySearchFunc(list, o, compareProviders)
		r[network][o.spec.Name] = slices.Insert(list, i, o)
	}
}

func (r routes) remove(o *providedTool) {
	for _, network := range o.networks {
		tools := r[network]
		i, _ := slices.BinarySearchFunc(tools[o.spec.Name], o, compareProviders)
		if tools[o.spec.Name] = slices.Delete(tools[o.spec.Name], i, i+1); len(tools[o.spec.Name]) == 0 {
			delete(tools, o.spec.Name)
		}
		if len(tools) == 0 {
			delete(r, network)
		}
	}
}

// route picks the provider of a call, and a network that it shares with s.
func (s *session) route(r *callRequest) (best *providedTool, shared string, err error) {
	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	consider := func(o *providedTool, network string) {
		if best == nil || compareProviders(o, best) < 0 {
			best, shared = o, network
		}
	}
	for _, network := range s.profile.networks {
		if r.agentID != nil {
			for _, provider := range b.byAgent[string(r.agentID)] {
				o := provider.profile.tools[string(r.tool)]
				if o != nil && slices.Contains(o.networks, network) && (len(r.instance) == 0 || o.instance == string(r.instance)) {
					consider(o, network)
				}
			}
			continue
		}
		for _, o := range b.routes[network][string(r.tool)] {
			if len(r.target) == 0 || o.provider == string(r.target) || o.session.agentID == string(r.target) {
				consider(o, network)
				break
			}
		}
	}
	who := cmp.Or(string(r.agentID), string(r.target))
	if best != nil {
		// A name does not single out a provider, since any can take it.
		if who != best.session.agentID {
			err = s.checkUnambiguous(best)
		}
		return best, shared, err
	}
	if who != "" {
		who = fmt.Sprintf(" of agent %.128q", who)
	}
	return nil, "", fmt.Errorf("%w %.128q%s in the networks %q", tool.ErrUnknown, r.tool, who, s.profile.networks)
}

func (s *session) list(m wire.Message) error {
	var params struct {
		Networks         []string `json:"networks"`
		IncludeProviders bool     `json:"includeProviders"`
	}
	if err := decodeParams(m.Params, &params); err != nil {
		return err
	}
	visible := s.visible(params.Networks)
	result := listResult{Tools: []Listing{}}
	for _, o := range slices.SortedFunc(maps.Keys(visible), func(x, y *providedTool) int {
		return cmp.Or(cmp.Compare(x.spec.Name, y.spec.Name), compareProviders(x, y))
	}) {
		if n := len(result.Tools); n == 0 || result.Tools[n-1].Name != o.spec.Name {
			result.Tools = append(result.Tools, Listing{Spec: o.spec})
		}
		if last := &result.Tools[len(result.Tools)-1]; params.IncludeProviders {
			last.Providers = append(last.Providers, ProviderInfo{o.session.id, o.session.agentID, o.provider, "kadi-agent", visible[o], o.instance})
		}
	}
	s.reply(m, marshal(result))
	return nil
}

// visible returns the tools that s can call, each with the networks that show it.
func (s *session) visible(only []string) map[*providedTool][]string {
	networks := slices.DeleteFunc(slices.Clone(s.profile.networks), func(network string) bool {
		return len(only) > 0 && !slices.Contains(only, network)
	})
	s.broker.mu.Lock()
	defer s.broker.mu.Unlock()
	visible := map[*providedTool][]string{}
	for _, network := range networks {
		for _, tools := range s.broker.routes[network] {
			for _, o := range tools {
				visible[o] = append(visible[o], network)
			}
		}
	}
	return visible
}
